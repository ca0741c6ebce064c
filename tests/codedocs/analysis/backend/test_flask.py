import pytest

from tests.support.backends import Analysed

FORUM = """
--- forum/__init__.py
from flask import Flask
from flask_login import LoginManager
from flask_sqlalchemy import SQLAlchemy
db, logins = SQLAlchemy(), LoginManager()

def create_app():
    app = Flask(__name__)
    from .views import posts, admin
    app.register_blueprint(posts, url_prefix="/p")
    app.register_blueprint(admin)
    return app
--- forum/models.py
from . import db, logins

class Member(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    posts = db.relationship("ForumPost", backref="author")

class ForumPost(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    title = db.Column("heading", db.String(80))
    author_id = db.Column(db.ForeignKey("member.id"))

@logins.user_loader
def load(key):
    return Member.query.get(key)
--- forum/views.py
from flask import Blueprint, abort, jsonify, request
from flask.views import MethodView
from flask_login import current_user, login_required
from flask_restful import Api, Resource
from flask_wtf import FlaskForm
from wtforms import StringField
from wtforms.validators import DataRequired, Length
from . import db
from .models import ForumPost, Member

posts = Blueprint("posts", __name__, url_prefix="/replaced")
admin = Blueprint("admin", __name__, url_prefix="/admin")

class PostForm(FlaskForm):
    title = StringField("Title", validators=[DataRequired(), Length(max=80)])

@posts.route("/new", methods=["GET", "POST"])
@login_required
def new():
    form = PostForm()
    if form.validate_on_submit():
        db.session.add(ForumPost(title=form.title.data))

@posts.route("/<int:key>")
def show(key):
    post = ForumPost.query.get_or_404(key)
    if not request.args.get("token"):
        return jsonify(error="A token is needed"), 400
    if post.author.id == 0:
        abort(403, "Hidden")

@posts.get("/mine")
def mine():
    return current_user.posts

class Members(MethodView):
    def delete(self):
        db.session.delete(Member.query.first())

class Stats(Resource):
    def get(self):
        return db.session.query(Member).count()

admin.add_url_rule("/members", view_func=Members.as_view("members"))
Api(admin).add_resource(Stats, "/stats")
"""


@pytest.fixture(scope="module")
def forum(tmp_path_factory):
    return Analysed(tmp_path_factory.mktemp("forum"), FORUM)


def test_routes_and_their_tables(forum):
    assert {route: forum.access(route) for route in forum.endpoints} == {
        "GET /p/new": ">",
        "POST /p/new": "> forum_post",
        "GET /p/{key}": "forum_post member >",
        "GET /p/mine": "forum_post >",
        "DELETE /admin/members": "> forum_post member",
        "GET /admin/stats": "member >",
    }
    assert list(forum.columns("forum_post")) == ["id", "heading", "author_id"]
    assert not forum.gaps


def test_what_a_request_must_satisfy(forum):
    assert forum.permissions("POST /p/new") == ["login"]
    assert forum.checks("POST /p/new") == {"title": ["required", "max_length 80"]}
    assert forum.checks("GET /p/{key}") == {"key": ["required"], "token": []}
    assert forum.rules("GET /p/{key}") == {
        "A token is needed": 'not request.args.get("token")',
        "Hidden": "post.author.id == 0",
    }
