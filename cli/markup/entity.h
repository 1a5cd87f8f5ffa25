/* Character references, such as "&amp;" and "&#233;". */
#ifndef WEFT_CLI_MARKUP_ENTITY_H
#define WEFT_CLI_MARKUP_ENTITY_H

#include "base/strbuf.h"

/** Returns `text` with its references replaced, as in an attribute of HTML; if need be in `scratch`. In XML, they all
 *  end in ";". Any other "&" stays. */
strview entities_decode(strview text, bool is_xml, strbuf *scratch);

#endif
