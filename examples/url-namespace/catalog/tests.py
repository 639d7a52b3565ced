from django.test import SimpleTestCase


class CatalogTests(SimpleTestCase):
    def test_the_list_shows_each_book(self):
        self.assertContains(self.client.get("/books/"), "Persuasion")
