/* Keeps a credential that was given with -H or --header-command to one host name, and off http where that name is also
 * given with https. In a crawl it may go to every start, and the crawl's scope keeps it there. Safe on any fiber. */
#ifndef WEFT_CLI_HTTP_CREDENTIAL_H
#define WEFT_CLI_HTTP_CREDENTIAL_H

#include "options/settings.h"

/** Whether "Name: value" looks like one. */
bool header_is_credential(const char *header);

/** Tracks where the credential goes. NULL stands for no credential, which every call accepts. */
typedef struct credential credential;

credential *credential_new(const settings *settings);
void credential_free(credential *credential);

/** Takes note of a cleaned URL of the job. Returns false, and advises the user once, if the credential cannot go both
 *  there and to the earlier ones. */
bool credential_admits(credential *credential, const char *url, const char *host);

/** Whether a header of -H may go out with this request. That was settled when its row was admitted, unless another
 *  process added the row. */
bool credential_may_go(credential *credential, const char *header, const char *url, const char *host);

#endif
