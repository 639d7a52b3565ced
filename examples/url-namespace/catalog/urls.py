from django.urls import path

from catalog import views

app_name = "catalog"
urlpatterns = [
    path("", views.book_list, name="book_list"),
    path("<int:number>/", views.book_detail, name="book_detail"),
]
