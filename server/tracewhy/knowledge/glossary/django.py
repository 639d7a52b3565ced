"""Errors of Django and Django REST framework."""

GLOSSES = {
    r"but settings are not configured":
        "Django code ran without `manage.py`, which is what names the settings. Set `DJANGO_SETTINGS_MODULE`, and "
        "call `django.setup()` before importing models.",
    r"Apps aren't loaded yet":
        "Models were imported before Django had finished starting. In a script call `django.setup()` first; in "
        "settings or an app's `__init__.py`, move the import into a function or `ready()`.",
    r"doesn't declare an explicit app_label":
        "The model's module lies in no installed app under the path it was imported by. Add the app to "
        "`INSTALLED_APPS`, and import it by that same dotted path.",
    r"Cannot resolve keyword '(?P<name>\w+)' into field":
        "Queries know only database fields, relations and annotations, and `{name}` is none of them; properties do "
        "not count. A related model's field is reached with two underscores, as `author__name`.",
    r"(?:Unsupported lookup '\w+' for ForeignKey|Related Field got invalid lookup)":
        "After a relation comes a field of the related model, and only then a lookup, as in `author__name__icontains`.",
    r"'(?:Many)?(?:Related)?Manager' object is not (?:iterable|subscriptable)":
        "A manager is the entry to a query, not its rows. Add `.all()`, or `.all` in a template.",
    r"'QuerySet' object has no attribute '[a-z]":
        "A QuerySet is a collection, even when it holds one row. Get the object with `.get()` or `.first()`, or loop "
        "over it.",
    r"get\(\) returned more than one (?P<name>\w+)":
        "`get` needs conditions that fit exactly one `{name}`, as does `get_or_create`. Use `filter` if several are "
        "legitimate; otherwise remove the duplicates and add a unique constraint.",
    r"DoesNotExist: (?P<name>\w+) matching query does not exist":
        "`get` raises when no `{name}` fits. Where that can happen, use `get_object_or_404` or `filter(...).first()`; "
        "tests start with an empty database.",
    r"RelatedObjectDoesNotExist: \w+ has no (?P<name>\w+)":
        "`{name}` was never set or created for this object, and Django raises in place of giving `None`. Create or "
        'assign it first, or test with `hasattr(obj, "{name}")`.',
    r"(?:'AnonymousUser' object |expected a number but got <.{0,80}AnonymousUser)":
        "Nobody is logged in, so `request.user` is a placeholder with no row behind it. Require a login for the view, "
        "or check `is_authenticated` first.",
    r"Field '(?P<name>\w+)' expected a number but got '":
        "Text was used for the numeric field `{name}`, often a name given for a foreign key, which compares ids. "
        "Query the related field, as `author__name`, or declare the URL part as `<int:...>`.",
    r'Cannot assign .{1,200}"\w+\.(?P<name>\w+)" must be a "(?P<type>\w+)" instance':
        "`{name}` takes the `{type}` object itself. If only its id is at hand, assign that to `{name}_id`.",
    r"Direct assignment to the \w+ side of a":
        "These links are stored outside the object's own row, so they cannot be assigned or passed to `create`. Save "
        "the object, then call `.set(...)` or `.add(...)` on the relation.",
    r"before this (?:many-to-many )?relationship can be used":
        "Links are stored by id, and the object has none until it is saved. Save it first; after "
        "`form.save(commit=False)`, also call `form.save_m2m()`.",
    r"prohibited to prevent data loss due to unsaved related object '(?P<name>\w+)'":
        "The object in `{name}` has no id yet for the foreign key to store. Save it before the one that refers to it.",
    r"once a slice has been taken":
        "A slice becomes SQL's `LIMIT`, which has to come last. Filter and order first, and slice at the end.",
    r"Negative indexing is not supported":
        "A QuerySet's index becomes an SQL offset, which cannot count from the end. Use `.last()`, or reverse the "
        "order and take from the front.",
    r"The QuerySet value for an exact lookup":
        "A field is compared with a whole QuerySet. Use the `__in` lookup, or pass one object from `.get()` or "
        "`.first()`.",
    r"Manager isn't accessible via (?P<name>\w+) instances":
        "`objects` queries the whole table, so it exists on the class only. Write `{name}.objects`.",
    r"until the end of the 'atomic' block":
        "A database error was caught inside a transaction, which leaves it unusable; each `TestCase` test is one. Put "
        "the statement that may fail in its own `transaction.atomic()`, inside the `try`.",
    r"You cannot call this from an async context":
        "A blocking query ran inside an event loop, possibly just by reading a relation. Use the async methods, such "
        "as `aget` and `async for`, or wrap the code in `sync_to_async`.",
    r"InconsistentMigrationHistory":
        "The database records a migration as done without one that it now depends on, often after a change of "
        "`AUTH_USER_MODEL`. Recreate a disposable database; otherwise its history has to be repaired.",
    r"This QueryDict instance is immutable":
        "A request's parameters are read-only. Change a copy, from `.copy()`, or pass the extra values when saving.",
    r"MultiValueDictKeyError":
        "The request has no such parameter; use `.get(...)` if it is optional. Unticked checkboxes are not sent, "
        "files are in `request.FILES`, and JSON is in `request.body`.",
    r"object has no attribute 'cleaned_data'":
        "A form has `cleaned_data` only after `is_valid()` has been called on it with data bound. A REST framework "
        "serializer calls it `validated_data`.",
    r"didn't return an HttpResponse object\. It returned None":
        "One path through the view ends without a `return`, most often the one for a GET or an invalid form. The "
        "result of `render` or `redirect` has to be returned too.",
    r"Reverse for '[\w:-]+' with (?:keyword )?arguments '(?:\(|\{'\w+': )(?:''|None)":
        "The route exists, but its argument is empty. In a template, a variable that is misspelled or not in the "
        "context silently becomes `''`; an unsaved object's id is `None`.",
    r"Reverse for '(?P<name>[\w:-]+)' with (?:no |keyword )?arguments":
        "The route `{name}` exists, but the arguments do not fit its pattern. Pass one for each `<...>` part, with "
        "the same name and a value of that type.",
    r"Reverse for '(?P<name>[\w:-]+)' not found":
        'No route has `name="{name}"` at this level. One from a `urls.py` with an `app_name` needs that prefix, as '
        "`app:{name}`.",
    r"does not appear to have any patterns in it":
        "Django found no list named `urlpatterns` in that module. If it is there, importing the module failed "
        "halfway, usually in a circular import or a `reverse` that should be `reverse_lazy`.",
    r"TemplateDoesNotExist":
        "The name is looked up below each folder in `TEMPLATES[\"DIRS\"]` and, with `APP_DIRS`, each installed app's "
        "`templates`. It has to include any subfolder, and the app has to be in `INSTALLED_APPS`.",
    r"Invalid block tag on line \d+: '(?:static|trans|translate|blocktrans)'":
        "This tag comes from a library that each template has to load for itself, even if its parent does. Add `{% "
        "load static %}` or `{% load i18n %}`.",
    r"Could not parse the remainder: '[(\[]":
        "Django's templates have no calls or brackets. Write `items.count` and `items.0`, and compute anything that "
        "needs arguments in the view.",
    r"You cannot access body after reading from":
        "A request's body is a stream, and it has been consumed by parsing. Use the parsed `request.data` or "
        "`request.POST`, or read `body` before them.",
    r"does not support writable nested fields":
        "The framework does not guess how nested objects are to be saved. Write that in the serializer, or accept ids "
        "with a `PrimaryKeyRelatedField`.",
    r"as no `data=` keyword argument was passed":
        "A serializer's first argument is an object to show, not input to check. Pass the input as "
        "`data=request.data`.",
    r"when attempting to get a value for field `(?P<name>\w+)` on serializer":
        "The object being serialized has no `{name}`. Usually it is a collection, which needs `many=True`; if the "
        "attribute has another name, give the field a `source=`.",
    r"\.accepted_renderer not set on Response":
        "A REST framework `Response` is rendered by the framework's own views. Use `@api_view` or an `APIView`, or "
        "return Django's `JsonResponse`.",
}  # fmt: skip
