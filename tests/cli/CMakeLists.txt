weft_add_python_tests(cli tests)
