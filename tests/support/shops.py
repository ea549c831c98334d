"""Invented shop pages."""

from tests.support.world import PHONE

CAPTCHA = '<h1>Please confirm that you are human</h1><div class="h-captcha" data-sitekey="k"></div>'
SHELL = "<html><body><div id=app></div></body></html>"


def card(price, title=PHONE, link="/item/1", more=""):
    return f'<div class="product"><h2><a href="{link}">{title}</a></h2><span class="price">{price}</span> {more}</div>'


def status(result, platform):
    return next(found for found in result.platforms if found.id == platform)
