add_library(weft_markup STATIC
    charset.c css.c entity.c html.c sitemap.c sniff.c tag.c tokenizer.c transcoder.c)
target_link_libraries(weft_markup PUBLIC weft_base)
