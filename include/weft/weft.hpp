/* weft for C++17, in headers only. It needs exceptions, and links as the core does.
 *
 * - A failure is a weft::error, and a wait that its context ends throws a weft::cancelled. A closed channel is no
 *   failure, so it is a result.
 * - Every call that waits has a form with a context first, except locks. Without one, nothing cancels the wait.
 * - Destructors wait for the tasks that their object started, and then free it.
 * - A callable may be move-only, and may take the weft::context or the `weft_ctx *` of its task.
 * - native_handle() lends out the C object, for all that has no wrapper here. */
#ifndef WEFT_WEFT_HPP
#define WEFT_WEFT_HPP

#include <weft/cxx/channel.hpp>
#include <weft/cxx/context.hpp>
#include <weft/cxx/error.hpp>
#include <weft/cxx/group.hpp>
#include <weft/cxx/lock.hpp>
#include <weft/cxx/pool.hpp>
#include <weft/cxx/select.hpp>
#include <weft/cxx/socket.hpp>
#include <weft/cxx/task.hpp>
#include <weft/weft.h>

#endif
