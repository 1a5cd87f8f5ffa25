find_package(CURL REQUIRED)

weft_add_library(curl SOURCES client.c LIBRARIES CURL::libcurl)
