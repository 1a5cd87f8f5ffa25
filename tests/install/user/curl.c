/* A transfer without a URL fails before it touches the network. */
#include <stdio.h>
#include <weft/curl.h>
#include <weft/weft.h>

int main(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    weft_curl *client = weft_curl_new(NULL);
    CURL *easy = curl_easy_init();
    int result = weft_curl_perform(NULL, client, easy);
    puts(result == CURLE_URL_MALFORMAT ? "ok" : weft_strerror(result));
    curl_easy_cleanup(easy);
    weft_curl_free(client);
    return 0;
}
