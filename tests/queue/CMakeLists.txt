# These reach into the queue's state machine, which needs no clock and no fibers.
weft_add_test_file(queue_adaptation.c STATIC SOURCES web_model.c)
target_include_directories(test_queue_adaptation PRIVATE "${PROJECT_SOURCE_DIR}/src")

weft_add_test_file(work_lifetimes.c)
weft_add_test_file(queue_sharing.c)
weft_add_test_file(queue_steering.c)
