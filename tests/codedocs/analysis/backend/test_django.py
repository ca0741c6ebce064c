import pytest

from tests.support.backends import Analysed

SHOP = """
--- site/settings.py
import os
ROOT_URLCONF = "config.urls"
AUTH_USER_MODEL = "shop.Customer"
REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"]}
--- config/urls.py
from django.contrib import admin
from django.urls import include, path
from rest_framework_simplejwt.views import TokenObtainPairView
urlpatterns = [
    path("admin/", admin.site.urls),
    path("token/", TokenObtainPairView.as_view()),
    path("shop/", include("shop.urls")),
]
--- shop/urls.py
from django.urls import path, re_path
from rest_framework.routers import DefaultRouter
from . import views
router = DefaultRouter()
router.register("orders", views.Orders)
urlpatterns = [re_path(r"^tags/(?P<name>[\\w-]+)/?$", views.tag), path("goods/", views.Goods.as_view())]
urlpatterns += router.urls
--- shop/models.py
from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver

class Customer(AbstractUser): ...

class Dated(models.Model):
    created = models.DateTimeField(auto_now_add=True)
    class Meta:
        abstract = True

class Tag(models.Model):
    class Meta:
        db_table = "labels"

class Order(Dated):
    class State(models.IntegerChoices):
        NEW = 0, "新订单"
        PAID = 1, "已付款"
    state = models.IntegerField(choices=State.choices, default=0)
    note = models.CharField("备注", max_length=50)
    buyer = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.PROTECT)
    tags = models.ManyToManyField(Tag, blank=True)

class Line(models.Model):
    order = models.ForeignKey("Order", models.CASCADE, related_name="lines")

class Trace(models.Model): ...

@receiver(post_delete, sender=Order)
def remember(sender, instance, **kwargs):
    Trace.objects.create()
--- shop/views.py
from django.views.generic import ListView
from rest_framework import serializers, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.permissions import IsAdminUser
from .models import Line, Order, Tag

class Brief(serializers.ModelSerializer):
    in_group = serializers.SerializerMethodField()

    def get_in_group(self, order):
        return self.context["request"].user.groups.exists()

    class Meta:
        model = Order
        fields = ["id", "buyer", "in_group"]

class Full(serializers.ModelSerializer):
    class Meta:
        model = Order
        fields = ["note", "state", "tags", "created"]

    def validate_note(self, value):
        if not value.strip():
            raise serializers.ValidationError({"note": "备注不能全是空格"})

class Orders(viewsets.ModelViewSet):
    queryset = Order.objects.all()
    http_method_names = ["get", "post", "delete"]

    def get_serializer_class(self):
        if self.action == "list":
            return Brief
        return Full

    @action(methods=["post"], detail=True, url_path="pay-now", permission_classes=[IsAdminUser])
    def pay(self, request, pk):
        order = self.get_object()
        order.lines.update(paid=True)
        request.user.save()

class Goods(ListView):
    queryset = Line.objects.filter(order__buyer__username="x")

@api_view(["GET", "PUT"])
def tag(request, name):
    if request.method == "GET":
        return Tag.objects.count()
    Order.objects.first().tags.add(name)
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Analysed(tmp_path_factory.mktemp("shop"), SHOP)


def test_routes_and_their_tables(shop):
    assert {route: shop.access(route) for route in shop.endpoints} == {
        "POST /token/": "shop_customer >",
        "GET /shop/orders/": "auth_group shop_customer_groups shop_order >",
        "POST /shop/orders/": "labels > shop_order shop_order_tags",
        "GET /shop/orders/{pk}/": "labels shop_order shop_order_tags >",
        "DELETE /shop/orders/{pk}/": "> shop_line shop_order shop_order_tags shop_trace",
        "POST /shop/orders/{pk}/pay-now/": "shop_order > shop_customer shop_line",
        "GET /shop/goods/": "shop_customer shop_line shop_order >",
        "GET /shop/tags/{name}/": "labels >",
        "PUT /shop/tags/{name}/": "shop_order > shop_order_tags",
    }
    assert not shop.gaps


def test_inherited_actions_point_at_the_project(shop):
    assert {hop.file for found in shop.endpoints.values() for hop in found.hops} == {
        "config/urls.py",
        "shop/views.py",
        "shop/models.py",
    }


def test_what_a_request_must_satisfy(shop):
    assert shop.permissions("POST /shop/orders/") == ["login"]
    assert shop.permissions("POST /shop/orders/{pk}/pay-now/") == ["check IsAdminUser"]
    assert shop.checks("POST /shop/orders/") == {
        "note": ["required", "max_length 50"],
        "state": ["one_of 0, 1"],
        "tags": [],
    }
    assert shop.rules("POST /shop/orders/") == {"备注不能全是空格": "not value.strip()"}


def test_models_become_tables(shop):
    assert set(shop.tables) == {"labels", "shop_line", "shop_order", "shop_order_tags", "shop_trace"} | {
        f"shop_customer{suffix}" for suffix in ("", "_groups", "_user_permissions")
    }
    columns = shop.columns("shop_order")
    assert list(columns) == ["id", "created", "state", "note", "buyer_id"]
    assert [(choice.value, choice.label) for choice in columns["state"].choices] == [
        ("0", "新订单"),
        ("1", "已付款"),
    ]
    assert {"password", "username", "is_superuser"} <= shop.columns("shop_customer").keys()
