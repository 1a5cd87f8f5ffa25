#include "model/url.h"
