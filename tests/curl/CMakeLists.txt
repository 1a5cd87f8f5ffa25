weft_add_test_file(curl.c LIBRARIES weft::curl)
