from django.http import Http404
from django.shortcuts import render

BOOKS = {1: "Middlemarch", 2: "Persuasion"}


def book_list(request):
    return render(request, "catalog/book_list.html", {"books": BOOKS})


def book_detail(request, number):
    if number not in BOOKS:
        raise Http404
    return render(request, "catalog/book_detail.html", {"title": BOOKS[number]})
