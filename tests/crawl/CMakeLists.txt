pkg_check_modules(CRAWL_TEST_LIBRARIES REQUIRED IMPORTED_TARGET libpcre2-8 libpsl zlib)

set(parsers document.c references.c robots.c robots_line.c site.c)
list(TRANSFORM parsers PREPEND "${PROJECT_SOURCE_DIR}/cli/crawl/")
add_library(crawl_parsers STATIC ${parsers} "${PROJECT_SOURCE_DIR}/cli/options/pattern.c")
target_include_directories(crawl_parsers PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(crawl_parsers PUBLIC weft_markup weft_input PkgConfig::CRAWL_TEST_LIBRARIES)

foreach(file crawl_links.c crawl_patterns.c crawl_robots.c crawl_sitemaps.c crawl_sites.c crawl_streams.c)
    weft_add_test_file(${file} LIBRARIES crawl_parsers)
endforeach()
