pkg_check_modules(CRAWL_TEST_LIBRARIES REQUIRED IMPORTED_TARGET expat gumbo zlib)

set(parsers crawl/css.c crawl/html.c crawl/html_sieve.c crawl/html_tag.c crawl/references.c crawl/robots.c crawl/sitemap.c)
list(TRANSFORM parsers PREPEND "${PROJECT_SOURCE_DIR}/cli/")
add_library(crawl_parsers STATIC ${parsers})
target_include_directories(crawl_parsers PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(crawl_parsers PUBLIC weft_input PkgConfig::CRAWL_TEST_LIBRARIES)

foreach(file crawl_links.c crawl_robots.c crawl_sieve.c)
    weft_add_test_file(${file} LIBRARIES crawl_parsers)
endforeach()
