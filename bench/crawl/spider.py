"""The same crawl for Scrapy: scrapy runspider spider.py -a start=URL"""

from collections.abc import Iterator
from typing import Any

import scrapy  # type: ignore
from scrapy.linkextractors import LinkExtractor  # type: ignore


class Site(scrapy.Spider):  # type: ignore
    name = "site"
    start = ""
    custom_settings = {"ROBOTSTXT_OBEY": True, "CONCURRENT_REQUESTS_PER_DOMAIN": 8, "TELNETCONSOLE_ENABLED": False,
                       "COOKIES_ENABLED": False, "LOG_LEVEL": "ERROR"}
    links = LinkExtractor(tags=["a", "area", "link", "img", "script", "iframe"], attrs=["href", "src"],
                          deny_extensions=[])

    def start_requests(self) -> Iterator[Any]:
        yield scrapy.Request(self.start)

    def parse(self, response: Any) -> Iterator[Any]:
        if isinstance(response, scrapy.http.HtmlResponse):
            for link in self.links.extract_links(response):
                if link.url.startswith(self.start):
                    yield scrapy.Request(link.url)
