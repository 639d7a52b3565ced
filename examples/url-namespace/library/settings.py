SECRET_KEY = "only-an-example"
INSTALLED_APPS = ["catalog"]
ROOT_URLCONF = "library.urls"
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
