/* Which hosts are one site. */
#include "support/test.h"

#include "crawl/site.h"

SINGLE_TEST(names_in_one_registrable_domain_are_one_site)
{
    EXPECT(is_same_site("http://example.com/", "https://www.example.com:8443/a"));
    EXPECT(is_same_site("https://user:word@a.b.example.co.uk./", "https://example.co.uk"));
    EXPECT(is_same_site("http://example.test:8000/", "http://www.example.test:8001/"));
    EXPECT(!is_same_site("https://one.co.uk/", "https://two.co.uk/"));
    EXPECT(!is_same_site("https://one.github.io/", "https://two.github.io/"));
    EXPECT(!is_same_site("https://example.com/", "https://example.com@example.org/example.com"));
    EXPECT(!is_same_site("https://example.com/", "https://notexample.com/"));
}

SINGLE_TEST(an_address_or_a_bare_name_can_only_change_its_scheme)
{
    EXPECT(is_same_site("http://127.0.0.1:8000/", "https://127.0.0.1:8443/"));
    EXPECT(is_same_site("http://[::1]/", "https://[::1]:8443/") &&
           is_same_site("http://localhost/", "https://localhost/"));
    EXPECT(!is_same_site("http://127.0.0.1:8000/", "http://127.0.0.1:8001/"));
    EXPECT(!is_same_site("http://127.0.0.1/", "https://10.0.0.1/") && !is_same_site("http://[::1]/", "https://[::2]/"));
    EXPECT(!is_same_site("http://localhost/", "https://intranet/"));
}
