<abi-corpus version='2.1' soname='libweft.so.1'>
  <elf-function-symbols>
    <elf-symbol name='weft_blocking_begin' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_blocking_end' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_case_fd' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_case_socket' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chan_cap' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chan_close' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chan_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chan_len' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chan_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chan_recv' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chan_send' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chan_try_recv' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_chan_try_send' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_check_leaks' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cond_broadcast' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cond_signal' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cond_wait' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_configure' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_cancel' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_cause' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_deadline' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_err' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_on_cancel' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_value' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_wait' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_with_deadline' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_with_signals' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_with_timeout' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_with_value' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ctx_without_cancel' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_defer' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_dump' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_dump_on_signal' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_errno_location' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_fd_wait' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_fiber_count' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_flight_free' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_flight_value' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_future_done' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_future_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_future_wait' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_get_caller' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_get_queue_lengths' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_get_stats' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_go' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_go_with' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_group_ctx' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_group_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_group_go' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_group_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_group_try_go' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_group_wait' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_hook_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_interrupt_signal' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_interruptible' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_item_defer' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_item_move' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_item_retry' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_item_throttled' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_layer_hold' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_layer_push' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_layer_release' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_layer_state' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_limiter_acquire' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_limiter_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_limiter_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_limiter_try_acquire' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_local_get' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_local_set' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_metrics_text' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_mutex_lock' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_mutex_try_lock' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_mutex_unlock' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_now' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_on_deadlock' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_once_call' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_panic' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_parallel_for' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_parallel_map' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pin' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_poll' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_close' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_get_counters' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_reopen' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_resize' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_submit' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_submit_future' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_try_submit' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_wait' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_pool_worker_state' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_process_close_pipe' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_process_free' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_process_id' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_process_pipe' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_process_run' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_process_signal' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_process_signal_group' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_process_start' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_process_wait' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_procs' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_add' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_add_ahead' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_close' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_drop_key' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_each_throttled' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_get_counters' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_get_key' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_pause_key' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_set_key_concurrency' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_set_key_group' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_set_key_rate' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_set_rate' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_try_add' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_queue_wait' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_reader_buffered' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_reader_exact' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_reader_free' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_reader_line' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_reader_new' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_reader_new_custom' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_reader_new_fd' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_reader_peek' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_reader_read' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_reader_until' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_resource_acquire' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_resource_discard' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_resource_pool_close' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_resource_pool_free' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_resource_pool_get_counters' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_resource_pool_new' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_resource_release' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_resource_value' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_run' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_run_with' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_rwlock_read_lock' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_rwlock_read_unlock' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_rwlock_try_read_lock' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_rwlock_try_write_lock' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_rwlock_write_lock' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_rwlock_write_unlock' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_select' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sem_acquire' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sem_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sem_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sem_release' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sem_try_acquire' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_set_procs' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_shutdown' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sim' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sim_crash' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sim_go' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sim_heal' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sim_partition' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sim_reset' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sim_run' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_singleflight_do' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_singleflight_forget' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_singleflight_free' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_singleflight_new' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_sleep' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_accept' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_adopt' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_close' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_close_write' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_dial' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_dial_any' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_dial_with' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_fd' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_get_option' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_listen' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_listen_with' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_local_address' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_peer_address' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_read' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_receive_from' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_resolve' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_send_to' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_sendfile' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_set_option' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_try_read' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_try_write' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_wait' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_write' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_socket_writev' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_strerror' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_task_name' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_thread_lock_released' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_thread_lock_taken' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ticker_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_timer_chan' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_timer_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_timer_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_timer_reset' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_timer_stop' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_trace_start' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_trace_stop' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_try_select' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_unpin' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_use_cxx_runtime' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_wait_profile_start' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_wait_profile_stop' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_waitgroup_add' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_waitgroup_done' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_waitgroup_wait' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_write_longest_waits' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_write_profile' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_writer_buffered' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_writer_flush' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_writer_free' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_writer_new' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_writer_new_custom' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_writer_new_fd' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_writer_printf' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_writer_write' version='WEFT_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_yield' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='deadlock.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='b3738d83' size-in-bits='64' id='f30b7aa7'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='weft_on_deadlock' mangled-name='weft_on_deadlock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_on_deadlock@@WEFT_1'>
      <parameter type-id='f30b7aa7'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='b3738d83'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='dump.c' language='LANG_C11'>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='weft_duration' type-id='9da381c4' id='23b0fc07'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <function-decl name='weft_dump' mangled-name='weft_dump' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_dump@@WEFT_1'>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_check_leaks' mangled-name='weft_check_leaks' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_check_leaks@@WEFT_1'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='23b0fc07'/>
      <return type-id='b59d7dce'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='dump_signal.c' language='LANG_C11'>
    <function-decl name='weft_dump_on_signal' mangled-name='weft_dump_on_signal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_dump_on_signal@@WEFT_1'>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='longest_waits.c' language='LANG_C11'>
    <function-decl name='weft_write_longest_waits' mangled-name='weft_write_longest_waits' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_write_longest_waits@@WEFT_1.1'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='metrics.c' language='LANG_C11'>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <function-decl name='weft_metrics_text' mangled-name='weft_metrics_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_metrics_text@@WEFT_1'>
      <return type-id='26a90f95'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='profile.c' language='LANG_C11'>
    <function-decl name='weft_write_profile' mangled-name='weft_write_profile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_write_profile@@WEFT_1'>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='stats.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='4096' id='9b924fd5'>
      <subrange length='512' type-id='f0981eeb' id='c11630dd'/>
    </array-type-def>
    <enum-decl name='weft_limit' id='72b18422'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WEFT_LIMIT_NONE' value='0'/>
      <enumerator name='WEFT_LIMIT_THROTTLE' value='1'/>
      <enumerator name='WEFT_LIMIT_SYSTEM' value='2'/>
      <enumerator name='WEFT_LIMIT_MAX_THREADS' value='3'/>
      <enumerator name='WEFT_LIMIT_MAX_PREEMPTED' value='4'/>
    </enum-decl>
    <class-decl name='weft_cpu_stats' size-in-bits='4992' is-struct='yes' visibility='default' id='819bd89e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='cpus' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='allowed_procs' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='quota' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='period' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='periods' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='throttled_periods' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='throttled_time' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='quota_file' type-id='9b924fd5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4480'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_stats' size-in-bits='6976' is-struct='yes' visibility='default' id='9938b98f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='procs' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='procs_fixed' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='idle_procs' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='threads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='idle_threads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='searching_threads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='blocked_threads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='held_threads' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='fibers' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='global_queue' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='local_queues' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='stacks' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='unguarded_stacks' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='steals' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='preemptions' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='handoffs' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='cpu' type-id='78e2bd83' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5952'>
        <var-decl name='limit' type-id='63eb6bee' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6016'>
        <var-decl name='limit_hits' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6080'>
        <var-decl name='thread_refusals' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6144'>
        <var-decl name='reserved' type-id='af0e79fc' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='weft_cpu_stats' type-id='819bd89e' id='78e2bd83'/>
    <typedef-decl name='weft_limit' type-id='72b18422' id='63eb6bee'/>
    <typedef-decl name='weft_stats' type-id='9938b98f' id='70560eee'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='832' id='af0e79fc'>
      <subrange length='13' type-id='f0981eeb' id='487fded1'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='512' id='c5d13f42'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='70560eee' size-in-bits='64' id='ac692487'/>
    <function-decl name='weft_get_stats' mangled-name='weft_get_stats' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_get_stats@@WEFT_1'>
      <parameter type-id='ac692487'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_get_queue_lengths' mangled-name='weft_get_queue_lengths' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_get_queue_lengths@@WEFT_1'>
      <parameter type-id='78c01427'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='b59d7dce'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='trace.c' language='LANG_C11'>
    <function-decl name='weft_trace_start' mangled-name='weft_trace_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_trace_start@@WEFT_1'>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_trace_stop' mangled-name='weft_trace_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_trace_stop@@WEFT_1'>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='wait_profile.c' language='LANG_C11'>
    <function-decl name='weft_wait_profile_start' mangled-name='weft_wait_profile_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_wait_profile_start@@WEFT_1.1'>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_wait_profile_stop' mangled-name='weft_wait_profile_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_wait_profile_stop@@WEFT_1.1'>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='process.c' language='LANG_C11'>
    <enum-decl name='weft_stdio_kind' id='b80813a3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WEFT_STDIO_DEFAULT' value='0'/>
      <enumerator name='WEFT_STDIO_NULL' value='1'/>
      <enumerator name='WEFT_STDIO_INHERIT' value='2'/>
      <enumerator name='WEFT_STDIO_FD' value='3'/>
      <enumerator name='WEFT_STDIO_PIPE' value='4'/>
      <enumerator name='WEFT_STDIO_MERGE' value='5'/>
    </enum-decl>
    <class-decl name='weft_capture' size-in-bits='128' is-struct='yes' visibility='default' id='c6493c46'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_process_options' size-in-bits='1408' is-struct='yes' visibility='default' id='71e337dc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='directory' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='environment' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='clear_environment' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='136'>
        <var-decl name='foreground' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='in' type-id='5d820454' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='out' type-id='5d820454' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='err' type-id='5d820454' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='extra_fds' type-id='6d60f45d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='extra_fd_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='grace' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='input' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='input_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='capture_out' type-id='a7448dac' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='capture_err' type-id='a7448dac' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='capture_limit' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_stdio' size-in-bits='64' is-struct='yes' visibility='default' id='ce9c7a41'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='ac56f16f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='fd' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__pid_t' type-id='95e97e5e' id='3629bad8'/>
    <typedef-decl name='pid_t' type-id='3629bad8' id='587f89d2'/>
    <typedef-decl name='weft_capture' type-id='c6493c46' id='f026bc6b'/>
    <typedef-decl name='weft_ctx' type-id='34918f81' id='1803723c'/>
    <typedef-decl name='weft_process' type-id='a6afb2f9' id='bac78ba8'/>
    <typedef-decl name='weft_process_options' type-id='71e337dc' id='b94729f5'/>
    <typedef-decl name='weft_stdio' type-id='ce9c7a41' id='5d820454'/>
    <typedef-decl name='weft_stdio_kind' type-id='b80813a3' id='ac56f16f'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='95e97e5e' const='yes' id='2448a865'/>
    <pointer-type-def type-id='2448a865' size-in-bits='64' id='6d60f45d'/>
    <qualified-type-def type-id='bac78ba8' const='yes' id='c7bf5cd8'/>
    <pointer-type-def type-id='c7bf5cd8' size-in-bits='64' id='643f50f6'/>
    <qualified-type-def type-id='b94729f5' const='yes' id='3cea2f65'/>
    <pointer-type-def type-id='3cea2f65' size-in-bits='64' id='33a8795d'/>
    <pointer-type-def type-id='95e97e5e' size-in-bits='64' id='7292109c'/>
    <pointer-type-def type-id='f026bc6b' size-in-bits='64' id='a7448dac'/>
    <pointer-type-def type-id='1803723c' size-in-bits='64' id='15a681e9'/>
    <pointer-type-def type-id='bac78ba8' size-in-bits='64' id='e046aca1'/>
    <pointer-type-def type-id='e046aca1' size-in-bits='64' id='9a419ed1'/>
    <class-decl name='weft_process' is-struct='yes' visibility='default' is-declaration-only='yes' id='a6afb2f9'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f81'/>
    <function-decl name='weft_process_start' mangled-name='weft_process_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_process_start@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='13956559'/>
      <parameter type-id='33a8795d'/>
      <parameter type-id='9a419ed1'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_process_id' mangled-name='weft_process_id' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_process_id@@WEFT_1.1'>
      <parameter type-id='643f50f6'/>
      <return type-id='587f89d2'/>
    </function-decl>
    <function-decl name='weft_process_pipe' mangled-name='weft_process_pipe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_process_pipe@@WEFT_1.1'>
      <parameter type-id='643f50f6'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_process_close_pipe' mangled-name='weft_process_close_pipe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_process_close_pipe@@WEFT_1.1'>
      <parameter type-id='e046aca1'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_process_signal' mangled-name='weft_process_signal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_process_signal@@WEFT_1.1'>
      <parameter type-id='e046aca1'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_process_signal_group' mangled-name='weft_process_signal_group' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_process_signal_group@@WEFT_1.1'>
      <parameter type-id='e046aca1'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_process_wait' mangled-name='weft_process_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_process_wait@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='e046aca1'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_process_free' mangled-name='weft_process_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_process_free@@WEFT_1.1'>
      <parameter type-id='e046aca1'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='process_run.c' language='LANG_C11'>
    <function-decl name='weft_process_run' mangled-name='weft_process_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_process_run@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='13956559'/>
      <parameter type-id='33a8795d'/>
      <parameter type-id='7292109c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='reader.c' language='LANG_C11'>
    <typedef-decl name='weft_read_function' type-id='82253211' id='4b8dfe10'/>
    <typedef-decl name='weft_reader' type-id='0e3dda2f' id='6081fabc'/>
    <typedef-decl name='weft_socket' type-id='e1abb575' id='dd1bbcf2'/>
    <pointer-type-def type-id='26a90f95' size-in-bits='64' id='9b23c9ad'/>
    <pointer-type-def type-id='80f4b756' size-in-bits='64' id='7d3cd834'/>
    <qualified-type-def type-id='6081fabc' const='yes' id='499e1dcc'/>
    <pointer-type-def type-id='499e1dcc' size-in-bits='64' id='c9e91112'/>
    <pointer-type-def type-id='4b8dfe10' size-in-bits='64' id='459b3df1'/>
    <pointer-type-def type-id='6081fabc' size-in-bits='64' id='85523af7'/>
    <pointer-type-def type-id='dd1bbcf2' size-in-bits='64' id='db1d20a5'/>
    <class-decl name='weft_socket' is-struct='yes' visibility='default' is-declaration-only='yes' id='e1abb575'/>
    <class-decl name='weft_reader' is-struct='yes' visibility='default' is-declaration-only='yes' id='0e3dda2f'/>
    <function-decl name='weft_reader_new_custom' mangled-name='weft_reader_new_custom' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_reader_new_custom@@WEFT_1.1'>
      <parameter type-id='459b3df1'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='85523af7'/>
    </function-decl>
    <function-decl name='weft_reader_new' mangled-name='weft_reader_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_reader_new@@WEFT_1.1'>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='85523af7'/>
    </function-decl>
    <function-decl name='weft_reader_new_fd' mangled-name='weft_reader_new_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_reader_new_fd@@WEFT_1.1'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='85523af7'/>
    </function-decl>
    <function-decl name='weft_reader_buffered' mangled-name='weft_reader_buffered' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_reader_buffered@@WEFT_1.1'>
      <parameter type-id='c9e91112'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='weft_reader_line' mangled-name='weft_reader_line' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_reader_line@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='85523af7'/>
      <parameter type-id='9b23c9ad'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_reader_until' mangled-name='weft_reader_until' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_reader_until@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='85523af7'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9b23c9ad'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_reader_peek' mangled-name='weft_reader_peek' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_reader_peek@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='85523af7'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_reader_exact' mangled-name='weft_reader_exact' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_reader_exact@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='85523af7'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_reader_read' mangled-name='weft_reader_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_reader_read@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='85523af7'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_reader_free' mangled-name='weft_reader_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_reader_free@@WEFT_1.1'>
      <parameter type-id='85523af7'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='82253211'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='writer.c' language='LANG_C11'>
    <typedef-decl name='weft_write_function' type-id='82253211' id='e8b7005b'/>
    <typedef-decl name='weft_writer' type-id='acec6773' id='a8d5fa3c'/>
    <qualified-type-def type-id='a8d5fa3c' const='yes' id='5dc59b4c'/>
    <pointer-type-def type-id='5dc59b4c' size-in-bits='64' id='0413a192'/>
    <pointer-type-def type-id='e8b7005b' size-in-bits='64' id='9fc9248a'/>
    <pointer-type-def type-id='a8d5fa3c' size-in-bits='64' id='cc7d8623'/>
    <class-decl name='weft_socket' is-struct='yes' visibility='default' is-declaration-only='yes' id='e1abb576'/>
    <type-decl name='variadic parameter type' id='2c1145c5'/>
    <class-decl name='weft_writer' is-struct='yes' visibility='default' is-declaration-only='yes' id='acec6773'/>
    <function-decl name='weft_writer_new_custom' mangled-name='weft_writer_new_custom' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_writer_new_custom@@WEFT_1.1'>
      <parameter type-id='9fc9248a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='cc7d8623'/>
    </function-decl>
    <function-decl name='weft_writer_new' mangled-name='weft_writer_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_writer_new@@WEFT_1.1'>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='cc7d8623'/>
    </function-decl>
    <function-decl name='weft_writer_new_fd' mangled-name='weft_writer_new_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_writer_new_fd@@WEFT_1.1'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='cc7d8623'/>
    </function-decl>
    <function-decl name='weft_writer_buffered' mangled-name='weft_writer_buffered' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_writer_buffered@@WEFT_1.1'>
      <parameter type-id='0413a192'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='weft_writer_flush' mangled-name='weft_writer_flush' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_writer_flush@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='cc7d8623'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_writer_write' mangled-name='weft_writer_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_writer_write@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='cc7d8623'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_writer_printf' mangled-name='weft_writer_printf' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_writer_printf@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='cc7d8623'/>
      <parameter type-id='80f4b756'/>
      <parameter is-variadic='yes'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_writer_free' mangled-name='weft_writer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_writer_free@@WEFT_1.1'>
      <parameter type-id='cc7d8623'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='dial.c' language='LANG_C11'>
    <class-decl name='weft_socket_options' size-in-bits='832' is-struct='yes' visibility='default' id='120042d0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='datagram' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8'>
        <var-decl name='reuse_port' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='backlog' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='local_address' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='attempt_delay' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='configure' type-id='2e711a2a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_socket_options' type-id='120042d0' id='831baea3'/>
    <qualified-type-def type-id='831baea3' const='yes' id='dfb6f533'/>
    <pointer-type-def type-id='dfb6f533' size-in-bits='64' id='4603d65b'/>
    <pointer-type-def type-id='c70fa2e8' size-in-bits='64' id='2e711a2a'/>
    <pointer-type-def type-id='db1d20a5' size-in-bits='64' id='7dda411d'/>
    <function-decl name='weft_socket_dial_with' mangled-name='weft_socket_dial_with' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_dial_with@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4603d65b'/>
      <parameter type-id='7dda411d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_dial' mangled-name='weft_socket_dial' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_dial@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7dda411d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_dial_any' mangled-name='weft_socket_dial_any' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_dial_any@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4603d65b'/>
      <parameter type-id='7dda411d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-type size-in-bits='64' id='c70fa2e8'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='kernel_open.c' language='LANG_C11'>
    <function-decl name='weft_socket_adopt' mangled-name='weft_socket_adopt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_adopt@@WEFT_1.1'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='7dda411d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='layer.c' language='LANG_C11'>
    <class-decl name='iovec' size-in-bits='128' is-struct='yes' visibility='default' id='0f042891'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='iov_base' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='iov_len' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_layer' size-in-bits='768' is-struct='yes' visibility='default' id='ddf8c751'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='read' type-id='9f20041f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='readable' type-id='b9b212f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='write' type-id='fb387084' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='flush' type-id='b9b212f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='end' type-id='b9b212f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='free' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='lingers' type-id='0bec2760' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='reserved' type-id='e4a26562' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_layer' type-id='ddf8c751' id='3f3142fc'/>
    <array-type-def dimensions='1' type-id='eaa32e2f' size-in-bits='320' id='e4a26562'>
      <subrange length='5' type-id='f0981eeb' id='53010e10'/>
    </array-type-def>
    <pointer-type-def type-id='9b3b543e' size-in-bits='64' id='0bec2760'/>
    <qualified-type-def type-id='0f042891' const='yes' id='fb4943b2'/>
    <pointer-type-def type-id='fb4943b2' size-in-bits='64' id='2c556848'/>
    <qualified-type-def type-id='3f3142fc' const='yes' id='89a819ac'/>
    <pointer-type-def type-id='89a819ac' size-in-bits='64' id='39a02df2'/>
    <qualified-type-def type-id='dd1bbcf2' const='yes' id='c0e10902'/>
    <pointer-type-def type-id='c0e10902' size-in-bits='64' id='ca4169f8'/>
    <pointer-type-def type-id='9efbfb11' size-in-bits='64' id='b9b212f5'/>
    <pointer-type-def type-id='4ad41ec2' size-in-bits='64' id='fb387084'/>
    <pointer-type-def type-id='53ba0c8b' size-in-bits='64' id='9f20041f'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <function-decl name='weft_layer_push' mangled-name='weft_layer_push' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_layer_push@@WEFT_1.1'>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='39a02df2'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='7dda411d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_layer_hold' mangled-name='weft_layer_hold' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_layer_hold@@WEFT_1.1'>
      <parameter type-id='db1d20a5'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_layer_release' mangled-name='weft_layer_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_layer_release@@WEFT_1.1'>
      <parameter type-id='db1d20a5'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_layer_state' mangled-name='weft_layer_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_layer_state@@WEFT_1.1'>
      <parameter type-id='ca4169f8'/>
      <parameter type-id='39a02df2'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-type size-in-bits='64' id='9b3b543e'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='9efbfb11'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='4ad41ec2'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='2c556848'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='53ba0c8b'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='network.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='1024' id='e3204322'>
      <subrange length='128' type-id='f0981eeb' id='1eb1687a'/>
    </array-type-def>
    <pointer-type-def type-id='e3204322' size-in-bits='64' id='93c98598'/>
    <function-decl name='weft_socket_resolve' mangled-name='weft_socket_resolve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_resolve@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='93c98598'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_listen_with' mangled-name='weft_socket_listen_with' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_listen_with@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4603d65b'/>
      <parameter type-id='7dda411d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_listen' mangled-name='weft_socket_listen' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_listen@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7dda411d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='poll.c' language='LANG_C11'>
    <type-decl name='short int' size-in-bits='16' id='95e97e60'/>
    <class-decl name='pollfd' size-in-bits='64' is-struct='yes' visibility='default' id='b440e872'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='fd' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='events' type-id='95e97e60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='48'>
        <var-decl name='revents' type-id='95e97e60' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_case' size-in-bits='640' is-struct='yes' visibility='default' id='2d612ef8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='chan' type-id='bc020ea2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='item' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='sends' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='err' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reserved' type-id='20a74104' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_case' type-id='2d612ef8' id='9e2fc40f'/>
    <typedef-decl name='weft_chan' type-id='fc27d2c4' id='8360dcdf'/>
    <array-type-def dimensions='1' type-id='eaa32e2f' size-in-bits='448' id='20a74104'>
      <subrange length='7' type-id='f0981eeb' id='16fc326e'/>
    </array-type-def>
    <pointer-type-def type-id='b440e872' size-in-bits='64' id='3ac36db0'/>
    <pointer-type-def type-id='8360dcdf' size-in-bits='64' id='bc020ea2'/>
    <class-decl name='weft_chan' is-struct='yes' visibility='default' is-declaration-only='yes' id='fc27d2c4'/>
    <function-decl name='weft_case_fd' mangled-name='weft_case_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_case_fd@@WEFT_1.1'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='9e2fc40f'/>
    </function-decl>
    <function-decl name='weft_poll' mangled-name='weft_poll' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_poll@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='3ac36db0'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_fd_wait' mangled-name='weft_fd_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_fd_wait@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='read.c' language='LANG_C11'>
    <function-decl name='weft_socket_read' mangled-name='weft_socket_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_read@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_try_read' mangled-name='weft_socket_try_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_try_read@@WEFT_1.1'>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_receive_from' mangled-name='weft_socket_receive_from' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_receive_from@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <parameter type-id='26a90f95'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='socket.c' language='LANG_C11'>
    <function-decl name='weft_socket_wait' mangled-name='weft_socket_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_wait@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_accept' mangled-name='weft_socket_accept' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_accept@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='7dda411d'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_close_write' mangled-name='weft_socket_close_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_close_write@@WEFT_1'>
      <parameter type-id='db1d20a5'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_set_option' mangled-name='weft_socket_set_option' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_set_option@@WEFT_1'>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_get_option' mangled-name='weft_socket_get_option' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_get_option@@WEFT_1.1'>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_fd' mangled-name='weft_socket_fd' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_fd@@WEFT_1.1'>
      <parameter type-id='db1d20a5'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_local_address' mangled-name='weft_socket_local_address' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_local_address@@WEFT_1'>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='26a90f95'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_peer_address' mangled-name='weft_socket_peer_address' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_peer_address@@WEFT_1'>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='26a90f95'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_close' mangled-name='weft_socket_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_close@@WEFT_1'>
      <parameter type-id='db1d20a5'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_free' mangled-name='weft_socket_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_free@@WEFT_1'>
      <parameter type-id='db1d20a5'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='socket_case.c' language='LANG_C11'>
    <function-decl name='weft_case_socket' mangled-name='weft_case_socket' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_case_socket@@WEFT_1.1'>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='9e2fc40f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='write.c' language='LANG_C11'>
    <function-decl name='weft_socket_write' mangled-name='weft_socket_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_write@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_writev' mangled-name='weft_socket_writev' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_writev@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='2c556848'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_try_write' mangled-name='weft_socket_try_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_try_write@@WEFT_1.1'>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_send_to' mangled-name='weft_socket_send_to' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_send_to@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_socket_sendfile' mangled-name='weft_socket_sendfile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_socket_sendfile@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='cxx.c' language='LANG_C11'>
    <pointer-type-def type-id='afb1917e' size-in-bits='64' id='0cfacb48'/>
    <function-decl name='weft_use_cxx_runtime' mangled-name='weft_use_cxx_runtime' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_use_cxx_runtime@@WEFT_1.1'>
      <parameter type-id='0cfacb48'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='afb1917e'>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='error.c' language='LANG_C11'>
    <function-decl name='weft_errno_location' mangled-name='weft_errno_location' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_errno_location@@WEFT_1'>
      <return type-id='7292109c'/>
    </function-decl>
    <function-decl name='weft_strerror' mangled-name='weft_strerror' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_strerror@@WEFT_1'>
      <parameter type-id='95e97e5e'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='interrupt.c' language='LANG_C11'>
    <function-decl name='weft_interrupt_signal' mangled-name='weft_interrupt_signal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_interrupt_signal@@WEFT_1.1'>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='queue.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <class-decl name='weft_item' size-in-bits='512' is-struct='yes' visibility='default' id='e15a803b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='queue' type-id='5adfe3fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='key' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='arg' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='attempts' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='reserved' type-id='85c64d26' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_key_state' size-in-bits='576' is-struct='yes' visibility='default' id='b5d6c9a9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='waiting' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='running' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='concurrency' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='rate' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='pause' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reserved' type-id='85c64d26' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_queue_counters' size-in-bits='1024' is-struct='yes' visibility='default' id='b686c569'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='pending' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='delayed' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='running' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='keys' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='throttled_keys' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='accepted' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='completed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='failed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='retries' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='throttles' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='reserved' type-id='81cc5708' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_queue_options' size-in-bits='1408' is-struct='yes' visibility='default' id='e3bf8002'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='handle' type-id='0c4a17f1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='finish' type-id='6c63cde8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='concurrency' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='key_concurrency' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='rate' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='key_rate' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='capacity' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='attempts' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='backoff' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='max_backoff' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='patience' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='stack_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='group_concurrency' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='share_by_time' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='reserved' type-id='81cc5708' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_item' type-id='e15a803b' id='0da49194'/>
    <typedef-decl name='weft_key_state' type-id='b5d6c9a9' id='f0ddeae0'/>
    <typedef-decl name='weft_queue' type-id='f8b63d0b' id='9e217cb2'/>
    <typedef-decl name='weft_queue_counters' type-id='b686c569' id='59809b1e'/>
    <typedef-decl name='weft_queue_options' type-id='e3bf8002' id='277d8863'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='256' id='85c64d26'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='384' id='81cc5708'>
      <subrange length='6' type-id='f0981eeb' id='52fa524b'/>
    </array-type-def>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <pointer-type-def type-id='a6e6d4c0' size-in-bits='64' id='81431782'/>
    <qualified-type-def type-id='0da49194' const='yes' id='34077ac4'/>
    <pointer-type-def type-id='34077ac4' size-in-bits='64' id='d5c684aa'/>
    <qualified-type-def type-id='f0ddeae0' const='yes' id='384dab70'/>
    <pointer-type-def type-id='384dab70' size-in-bits='64' id='fc44beae'/>
    <qualified-type-def type-id='277d8863' const='yes' id='6648ddf3'/>
    <pointer-type-def type-id='6648ddf3' size-in-bits='64' id='ddb53c9b'/>
    <pointer-type-def type-id='bab76e6d' size-in-bits='64' id='0c4a17f1'/>
    <pointer-type-def type-id='84dc6806' size-in-bits='64' id='6c63cde8'/>
    <pointer-type-def type-id='0da49194' size-in-bits='64' id='efbe879b'/>
    <pointer-type-def type-id='f0ddeae0' size-in-bits='64' id='fcb2cef1'/>
    <pointer-type-def type-id='9e217cb2' size-in-bits='64' id='5adfe3fb'/>
    <pointer-type-def type-id='59809b1e' size-in-bits='64' id='fa688381'/>
    <class-decl name='weft_queue' is-struct='yes' visibility='default' is-declaration-only='yes' id='f8b63d0b'/>
    <function-decl name='weft_queue_new' mangled-name='weft_queue_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_new@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='ddb53c9b'/>
      <return type-id='5adfe3fb'/>
    </function-decl>
    <function-decl name='weft_queue_add' mangled-name='weft_queue_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_add@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_queue_try_add' mangled-name='weft_queue_try_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_try_add@@WEFT_1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_queue_add_ahead' mangled-name='weft_queue_add_ahead' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_add_ahead@@WEFT_1.1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_queue_close' mangled-name='weft_queue_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_close@@WEFT_1'>
      <parameter type-id='5adfe3fb'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_queue_wait' mangled-name='weft_queue_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_wait@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='5adfe3fb'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_queue_free' mangled-name='weft_queue_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_free@@WEFT_1'>
      <parameter type-id='5adfe3fb'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_queue_drop_key' mangled-name='weft_queue_drop_key' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_drop_key@@WEFT_1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_queue_pause_key' mangled-name='weft_queue_pause_key' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_pause_key@@WEFT_1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='23b0fc07'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_queue_set_key_rate' mangled-name='weft_queue_set_key_rate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_set_key_rate@@WEFT_1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_queue_set_key_concurrency' mangled-name='weft_queue_set_key_concurrency' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_set_key_concurrency@@WEFT_1.1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_queue_set_key_group' mangled-name='weft_queue_set_key_group' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_set_key_group@@WEFT_1.1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_queue_set_rate' mangled-name='weft_queue_set_rate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_set_rate@@WEFT_1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_queue_get_counters' mangled-name='weft_queue_get_counters' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_get_counters@@WEFT_1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='fa688381'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_queue_get_key' mangled-name='weft_queue_get_key' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_get_key@@WEFT_1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='fcb2cef1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_queue_each_throttled' mangled-name='weft_queue_each_throttled' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_queue_each_throttled@@WEFT_1'>
      <parameter type-id='5adfe3fb'/>
      <parameter type-id='81431782'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='a6e6d4c0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='fc44beae'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='bab76e6d'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='efbe879b'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='84dc6806'>
      <parameter type-id='d5c684aa'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='run.c' language='LANG_C11'>
    <function-decl name='weft_item_retry' mangled-name='weft_item_retry' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_item_retry@@WEFT_1'>
      <parameter type-id='efbe879b'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_item_defer' mangled-name='weft_item_defer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_item_defer@@WEFT_1.1'>
      <parameter type-id='efbe879b'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='23b0fc07'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_item_throttled' mangled-name='weft_item_throttled' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_item_throttled@@WEFT_1'>
      <parameter type-id='efbe879b'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='23b0fc07'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_item_move' mangled-name='weft_item_move' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_item_move@@WEFT_1'>
      <parameter type-id='efbe879b'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='cooperate.c' language='LANG_C11'>
    <function-decl name='weft_yield' mangled-name='weft_yield' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_yield@@WEFT_1'>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_blocking_begin' mangled-name='weft_blocking_begin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_blocking_begin@@WEFT_1'>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_blocking_end' mangled-name='weft_blocking_end' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_blocking_end@@WEFT_1'>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_pin' mangled-name='weft_pin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pin@@WEFT_1'>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_unpin' mangled-name='weft_unpin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_unpin@@WEFT_1'>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='runtime.c' language='LANG_C11'>
    <class-decl name='weft_config' size-in-bits='1024' is-struct='yes' visibility='default' id='5a8059e2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='stack_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='procs' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='max_threads' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='max_preempted' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='preempt_signal' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='no_preemption' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='reserved' type-id='f30ca671' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_config' type-id='5a8059e2' id='57d21b91'/>
    <typedef-decl name='weft_time' type-id='9da381c4' id='cda2bc8a'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='768' id='f30ca671'>
      <subrange length='12' type-id='f0981eeb' id='84827bdc'/>
    </array-type-def>
    <qualified-type-def type-id='57d21b91' const='yes' id='7ac46d21'/>
    <pointer-type-def type-id='7ac46d21' size-in-bits='64' id='4e37a851'/>
    <function-decl name='weft_configure' mangled-name='weft_configure' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_configure@@WEFT_1'>
      <parameter type-id='4e37a851'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_now' mangled-name='weft_now' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_now@@WEFT_1'>
      <return type-id='cda2bc8a'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sizing.c' language='LANG_C11'>
    <function-decl name='weft_procs' mangled-name='weft_procs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_procs@@WEFT_1'>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_set_procs' mangled-name='weft_set_procs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_set_procs@@WEFT_1'>
      <parameter type-id='95e97e5e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='thread.c' language='LANG_C11'>
    <function-decl name='weft_fiber_count' mangled-name='weft_fiber_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_fiber_count@@WEFT_1'>
      <return type-id='b59d7dce'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sim.c' language='LANG_C11'>
    <class-decl name='weft_sim_options' size-in-bits='704' is-struct='yes' visibility='default' id='0d2494b2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='runs' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='procs' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='time_limit' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='max_delay' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='socket_buffer' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='datagram_loss' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='datagram_reorder' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='reserved' type-id='c5bff621' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_sim_options' type-id='0d2494b2' id='4f3b6623'/>
    <typedef-decl name='weft_task' type-id='7a3b28cf' id='612e5e72'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='192' id='c5bff621'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <qualified-type-def type-id='4f3b6623' const='yes' id='26e42ab3'/>
    <pointer-type-def type-id='26e42ab3' size-in-bits='64' id='d22f0edb'/>
    <pointer-type-def type-id='612e5e72' size-in-bits='64' id='0aee9a59'/>
    <function-decl name='weft_sim' mangled-name='weft_sim' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sim@@WEFT_1'>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='d22f0edb'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-type size-in-bits='64' id='7a3b28cf'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='faults.c' language='LANG_C11'>
    <function-decl name='weft_sim_partition' mangled-name='weft_sim_partition' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sim_partition@@WEFT_1.1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_sim_heal' mangled-name='weft_sim_heal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sim_heal@@WEFT_1.1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_sim_reset' mangled-name='weft_sim_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sim_reset@@WEFT_1.1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_sim_crash' mangled-name='weft_sim_crash' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sim_crash@@WEFT_1.1'>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='host_tasks.c' language='LANG_C11'>
    <function-decl name='weft_sim_go' mangled-name='weft_sim_go' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sim_go@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_sim_run' mangled-name='weft_sim_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sim_run@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='cancel.c' language='LANG_C11'>
    <function-decl name='weft_ctx_cancel' mangled-name='weft_ctx_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_cancel@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='chan.c' language='LANG_C11'>
    <qualified-type-def type-id='8360dcdf' const='yes' id='33020d6f'/>
    <pointer-type-def type-id='33020d6f' size-in-bits='64' id='913ae39f'/>
    <function-decl name='weft_chan_new' mangled-name='weft_chan_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chan_new@@WEFT_1'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='bc020ea2'/>
    </function-decl>
    <function-decl name='weft_chan_free' mangled-name='weft_chan_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chan_free@@WEFT_1'>
      <parameter type-id='bc020ea2'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_chan_send' mangled-name='weft_chan_send' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chan_send@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='bc020ea2'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_chan_recv' mangled-name='weft_chan_recv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chan_recv@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='bc020ea2'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_chan_try_send' mangled-name='weft_chan_try_send' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chan_try_send@@WEFT_1'>
      <parameter type-id='bc020ea2'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_chan_try_recv' mangled-name='weft_chan_try_recv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chan_try_recv@@WEFT_1'>
      <parameter type-id='bc020ea2'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_chan_close' mangled-name='weft_chan_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chan_close@@WEFT_1'>
      <parameter type-id='bc020ea2'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_chan_len' mangled-name='weft_chan_len' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chan_len@@WEFT_1'>
      <parameter type-id='913ae39f'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='weft_chan_cap' mangled-name='weft_chan_cap' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_chan_cap@@WEFT_1'>
      <parameter type-id='913ae39f'/>
      <return type-id='b59d7dce'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='cond.c' language='LANG_C11'>
    <class-decl name='weft_cond' size-in-bits='512' is-struct='yes' visibility='default' id='ca170d1c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='opaque' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_mutex' size-in-bits='512' is-struct='yes' visibility='default' id='1516fc1f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='opaque' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_cond' type-id='ca170d1c' id='a3949127'/>
    <typedef-decl name='weft_mutex' type-id='1516fc1f' id='3d65f336'/>
    <pointer-type-def type-id='a3949127' size-in-bits='64' id='0cba4f9a'/>
    <pointer-type-def type-id='3d65f336' size-in-bits='64' id='275e4c37'/>
    <function-decl name='weft_cond_wait' mangled-name='weft_cond_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cond_wait@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='0cba4f9a'/>
      <parameter type-id='275e4c37'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_cond_signal' mangled-name='weft_cond_signal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cond_signal@@WEFT_1'>
      <parameter type-id='0cba4f9a'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_cond_broadcast' mangled-name='weft_cond_broadcast' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cond_broadcast@@WEFT_1'>
      <parameter type-id='0cba4f9a'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='context.c' language='LANG_C11'>
    <qualified-type-def type-id='1803723c' const='yes' id='879198ac'/>
    <pointer-type-def type-id='879198ac' size-in-bits='64' id='f0331af2'/>
    <function-decl name='weft_ctx_free' mangled-name='weft_ctx_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_free@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_ctx_new' mangled-name='weft_ctx_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_new@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <return type-id='15a681e9'/>
    </function-decl>
    <function-decl name='weft_ctx_with_deadline' mangled-name='weft_ctx_with_deadline' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_with_deadline@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='cda2bc8a'/>
      <return type-id='15a681e9'/>
    </function-decl>
    <function-decl name='weft_ctx_with_timeout' mangled-name='weft_ctx_with_timeout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_with_timeout@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='23b0fc07'/>
      <return type-id='15a681e9'/>
    </function-decl>
    <function-decl name='weft_ctx_without_cancel' mangled-name='weft_ctx_without_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_without_cancel@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <return type-id='15a681e9'/>
    </function-decl>
    <function-decl name='weft_ctx_with_value' mangled-name='weft_ctx_with_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_with_value@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='15a681e9'/>
    </function-decl>
    <function-decl name='weft_ctx_err' mangled-name='weft_ctx_err' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_err@@WEFT_1'>
      <parameter type-id='f0331af2'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_ctx_cause' mangled-name='weft_ctx_cause' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_cause@@WEFT_1'>
      <parameter type-id='f0331af2'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_ctx_deadline' mangled-name='weft_ctx_deadline' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_deadline@@WEFT_1'>
      <parameter type-id='f0331af2'/>
      <return type-id='cda2bc8a'/>
    </function-decl>
    <function-decl name='weft_ctx_value' mangled-name='weft_ctx_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_value@@WEFT_1'>
      <parameter type-id='f0331af2'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='foreign.c' language='LANG_C11'>
    <enum-decl name='weft_caller' id='838a2f4c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WEFT_CALLER_FIBER' value='0'/>
      <enumerator name='WEFT_CALLER_THREAD' value='1'/>
      <enumerator name='WEFT_CALLER_RUNTIME' value='2'/>
    </enum-decl>
    <class-decl name='weft_interruptible_options' size-in-bits='384' is-struct='yes' visibility='default' id='67c9d282'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='fd' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='events' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sleeps' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reserved' type-id='85c64d26' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_caller' type-id='838a2f4c' id='e3aa0e40'/>
    <typedef-decl name='weft_interruptible_options' type-id='67c9d282' id='71c9a34b'/>
    <qualified-type-def type-id='71c9a34b' const='yes' id='6addc0fb'/>
    <pointer-type-def type-id='6addc0fb' size-in-bits='64' id='0c168903'/>
    <function-decl name='weft_get_caller' mangled-name='weft_get_caller' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_get_caller@@WEFT_1.1'>
      <return type-id='e3aa0e40'/>
    </function-decl>
    <function-decl name='weft_interruptible' mangled-name='weft_interruptible' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_interruptible@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='0c168903'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_thread_lock_taken' mangled-name='weft_thread_lock_taken' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_thread_lock_taken@@WEFT_1.1'>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_thread_lock_released' mangled-name='weft_thread_lock_released' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_thread_lock_released@@WEFT_1.1'>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='hook.c' language='LANG_C11'>
    <typedef-decl name='weft_hook' type-id='a0fe0b63' id='ffc92ebc'/>
    <pointer-type-def type-id='ffc92ebc' size-in-bits='64' id='7742caa3'/>
    <class-decl name='weft_hook' is-struct='yes' visibility='default' is-declaration-only='yes' id='a0fe0b63'/>
    <function-decl name='weft_ctx_on_cancel' mangled-name='weft_ctx_on_cancel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_on_cancel@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='b7f9d8e6'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='7742caa3'/>
    </function-decl>
    <function-decl name='weft_hook_free' mangled-name='weft_hook_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_hook_free@@WEFT_1'>
      <parameter type-id='7742caa3'/>
      <return type-id='c894953d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='mutex.c' language='LANG_C11'>
    <function-decl name='weft_mutex_lock' mangled-name='weft_mutex_lock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_mutex_lock@@WEFT_1'>
      <parameter type-id='275e4c37'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_mutex_try_lock' mangled-name='weft_mutex_try_lock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_mutex_try_lock@@WEFT_1'>
      <parameter type-id='275e4c37'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_mutex_unlock' mangled-name='weft_mutex_unlock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_mutex_unlock@@WEFT_1'>
      <parameter type-id='275e4c37'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='once.c' language='LANG_C11'>
    <class-decl name='weft_once' size-in-bits='640' is-struct='yes' visibility='default' id='094daffd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='opaque' type-id='af07be37' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_once' type-id='094daffd' id='b64f1416'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='640' id='af07be37'>
      <subrange length='10' type-id='f0981eeb' id='487da03a'/>
    </array-type-def>
    <pointer-type-def type-id='b64f1416' size-in-bits='64' id='eb1bc72d'/>
    <function-decl name='weft_once_call' mangled-name='weft_once_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_once_call@@WEFT_1'>
      <parameter type-id='eb1bc72d'/>
      <parameter type-id='b7f9d8e6'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='rwlock.c' language='LANG_C11'>
    <class-decl name='weft_rwlock' size-in-bits='512' is-struct='yes' visibility='default' id='c5007c48'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='opaque' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_rwlock' type-id='c5007c48' id='b9467563'/>
    <pointer-type-def type-id='b9467563' size-in-bits='64' id='3263cb8e'/>
    <function-decl name='weft_rwlock_read_lock' mangled-name='weft_rwlock_read_lock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_rwlock_read_lock@@WEFT_1'>
      <parameter type-id='3263cb8e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_rwlock_write_lock' mangled-name='weft_rwlock_write_lock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_rwlock_write_lock@@WEFT_1'>
      <parameter type-id='3263cb8e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_rwlock_try_read_lock' mangled-name='weft_rwlock_try_read_lock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_rwlock_try_read_lock@@WEFT_1'>
      <parameter type-id='3263cb8e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_rwlock_try_write_lock' mangled-name='weft_rwlock_try_write_lock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_rwlock_try_write_lock@@WEFT_1'>
      <parameter type-id='3263cb8e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_rwlock_read_unlock' mangled-name='weft_rwlock_read_unlock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_rwlock_read_unlock@@WEFT_1'>
      <parameter type-id='3263cb8e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_rwlock_write_unlock' mangled-name='weft_rwlock_write_unlock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_rwlock_write_unlock@@WEFT_1'>
      <parameter type-id='3263cb8e'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='scope.c' language='LANG_C11'>
    <class-decl name='weft_local' size-in-bits='256' is-struct='yes' visibility='default' id='bd6449ef'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='destroy' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='reserved' type-id='c5bff621' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_local' type-id='bd6449ef' id='740b0882'/>
    <qualified-type-def type-id='740b0882' const='yes' id='3b57b172'/>
    <pointer-type-def type-id='3b57b172' size-in-bits='64' id='c30c2d88'/>
    <function-decl name='weft_panic' mangled-name='weft_panic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_panic@@WEFT_1'>
      <parameter type-id='80f4b756'/>
      <parameter is-variadic='yes'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_defer' mangled-name='weft_defer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_defer@@WEFT_1'>
      <parameter type-id='b7f9d8e6'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_local_get' mangled-name='weft_local_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_local_get@@WEFT_1'>
      <parameter type-id='c30c2d88'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='weft_local_set' mangled-name='weft_local_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_local_set@@WEFT_1'>
      <parameter type-id='c30c2d88'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_task_name' mangled-name='weft_task_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_task_name@@WEFT_1'>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='select.c' language='LANG_C11'>
    <pointer-type-def type-id='9e2fc40f' size-in-bits='64' id='f9a8a04e'/>
    <function-decl name='weft_try_select' mangled-name='weft_try_select' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_try_select@@WEFT_1'>
      <parameter type-id='f9a8a04e'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_select' mangled-name='weft_select' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_select@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='f9a8a04e'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='sem.c' language='LANG_C11'>
    <typedef-decl name='weft_sem' type-id='1133f7a7' id='5b613c76'/>
    <pointer-type-def type-id='5b613c76' size-in-bits='64' id='cda8a0ef'/>
    <class-decl name='weft_sem' is-struct='yes' visibility='default' is-declaration-only='yes' id='1133f7a7'/>
    <function-decl name='weft_sem_new' mangled-name='weft_sem_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sem_new@@WEFT_1'>
      <parameter type-id='b59d7dce'/>
      <return type-id='cda8a0ef'/>
    </function-decl>
    <function-decl name='weft_sem_acquire' mangled-name='weft_sem_acquire' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sem_acquire@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='cda8a0ef'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_sem_try_acquire' mangled-name='weft_sem_try_acquire' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sem_try_acquire@@WEFT_1'>
      <parameter type-id='cda8a0ef'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_sem_release' mangled-name='weft_sem_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sem_release@@WEFT_1'>
      <parameter type-id='cda8a0ef'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_sem_free' mangled-name='weft_sem_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sem_free@@WEFT_1'>
      <parameter type-id='cda8a0ef'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='shutdown.c' language='LANG_C11'>
    <function-decl name='weft_shutdown' mangled-name='weft_shutdown' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_shutdown@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='signal_context.c' language='LANG_C11'>
    <function-decl name='weft_ctx_with_signals' mangled-name='weft_ctx_with_signals' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_with_signals@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <return type-id='15a681e9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='task.c' language='LANG_C11'>
    <class-decl name='weft_task_options' size-in-bits='512' is-struct='yes' visibility='default' id='81dff2f4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='stack_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reserved' type-id='81cc5708' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_task_options' type-id='81dff2f4' id='24f10023'/>
    <qualified-type-def type-id='24f10023' const='yes' id='f26654f3'/>
    <pointer-type-def type-id='f26654f3' size-in-bits='64' id='7017919b'/>
    <function-decl name='weft_go' mangled-name='weft_go' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_go@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_go_with' mangled-name='weft_go_with' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_go_with@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='7017919b'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_run' mangled-name='weft_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_run@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_run_with' mangled-name='weft_run_with' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_run_with@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='7017919b'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='timer.c' language='LANG_C11'>
    <typedef-decl name='weft_timer' type-id='70071f35' id='af2f7a68'/>
    <pointer-type-def type-id='af2f7a68' size-in-bits='64' id='1c444215'/>
    <class-decl name='weft_timer' is-struct='yes' visibility='default' is-declaration-only='yes' id='70071f35'/>
    <function-decl name='weft_timer_new' mangled-name='weft_timer_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_timer_new@@WEFT_1'>
      <parameter type-id='23b0fc07'/>
      <return type-id='1c444215'/>
    </function-decl>
    <function-decl name='weft_ticker_new' mangled-name='weft_ticker_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ticker_new@@WEFT_1'>
      <parameter type-id='23b0fc07'/>
      <return type-id='1c444215'/>
    </function-decl>
    <function-decl name='weft_timer_chan' mangled-name='weft_timer_chan' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_timer_chan@@WEFT_1'>
      <parameter type-id='1c444215'/>
      <return type-id='bc020ea2'/>
    </function-decl>
    <function-decl name='weft_timer_stop' mangled-name='weft_timer_stop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_timer_stop@@WEFT_1'>
      <parameter type-id='1c444215'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='weft_timer_reset' mangled-name='weft_timer_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_timer_reset@@WEFT_1'>
      <parameter type-id='1c444215'/>
      <parameter type-id='23b0fc07'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='weft_timer_free' mangled-name='weft_timer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_timer_free@@WEFT_1'>
      <parameter type-id='1c444215'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='wait.c' language='LANG_C11'>
    <function-decl name='weft_ctx_wait' mangled-name='weft_ctx_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ctx_wait@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_sleep' mangled-name='weft_sleep' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_sleep@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='23b0fc07'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='waitgroup.c' language='LANG_C11'>
    <class-decl name='weft_waitgroup' size-in-bits='512' is-struct='yes' visibility='default' id='a176f53c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='opaque' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_waitgroup' type-id='a176f53c' id='4b13867d'/>
    <pointer-type-def type-id='4b13867d' size-in-bits='64' id='cc1bc5ea'/>
    <function-decl name='weft_waitgroup_add' mangled-name='weft_waitgroup_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_waitgroup_add@@WEFT_1'>
      <parameter type-id='cc1bc5ea'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_waitgroup_done' mangled-name='weft_waitgroup_done' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_waitgroup_done@@WEFT_1'>
      <parameter type-id='cc1bc5ea'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_waitgroup_wait' mangled-name='weft_waitgroup_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_waitgroup_wait@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='cc1bc5ea'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='future.c' language='LANG_C11'>
    <typedef-decl name='weft_future' type-id='ac63066b' id='aa6d47c4'/>
    <typedef-decl name='weft_pool' type-id='a82d813a' id='83f09521'/>
    <qualified-type-def type-id='aa6d47c4' const='yes' id='427bc154'/>
    <pointer-type-def type-id='427bc154' size-in-bits='64' id='26d1995a'/>
    <pointer-type-def type-id='aa6d47c4' size-in-bits='64' id='7094b66b'/>
    <pointer-type-def type-id='7094b66b' size-in-bits='64' id='7b1ae853'/>
    <pointer-type-def type-id='83f09521' size-in-bits='64' id='da2ac178'/>
    <class-decl name='weft_pool' is-struct='yes' visibility='default' is-declaration-only='yes' id='a82d813a'/>
    <class-decl name='weft_future' is-struct='yes' visibility='default' is-declaration-only='yes' id='ac63066b'/>
    <function-decl name='weft_pool_submit_future' mangled-name='weft_pool_submit_future' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_submit_future@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='da2ac178'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='7b1ae853'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_future_wait' mangled-name='weft_future_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_future_wait@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='7094b66b'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_future_done' mangled-name='weft_future_done' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_future_done@@WEFT_1'>
      <parameter type-id='26d1995a'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='weft_future_free' mangled-name='weft_future_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_future_free@@WEFT_1'>
      <parameter type-id='7094b66b'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='group.c' language='LANG_C11'>
    <typedef-decl name='weft_group' type-id='8f9f8ef7' id='9bb9126a'/>
    <pointer-type-def type-id='9bb9126a' size-in-bits='64' id='d15f91bf'/>
    <class-decl name='weft_group' is-struct='yes' visibility='default' is-declaration-only='yes' id='8f9f8ef7'/>
    <function-decl name='weft_group_new' mangled-name='weft_group_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_group_new@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d15f91bf'/>
    </function-decl>
    <function-decl name='weft_group_ctx' mangled-name='weft_group_ctx' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_group_ctx@@WEFT_1'>
      <parameter type-id='d15f91bf'/>
      <return type-id='15a681e9'/>
    </function-decl>
    <function-decl name='weft_group_go' mangled-name='weft_group_go' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_group_go@@WEFT_1'>
      <parameter type-id='d15f91bf'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_group_try_go' mangled-name='weft_group_try_go' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_group_try_go@@WEFT_1'>
      <parameter type-id='d15f91bf'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_group_wait' mangled-name='weft_group_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_group_wait@@WEFT_1'>
      <parameter type-id='d15f91bf'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_group_free' mangled-name='weft_group_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_group_free@@WEFT_1'>
      <parameter type-id='d15f91bf'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='limiter.c' language='LANG_C11'>
    <typedef-decl name='weft_limiter' type-id='ccfc180c' id='77e51199'/>
    <pointer-type-def type-id='77e51199' size-in-bits='64' id='d379c9fa'/>
    <class-decl name='weft_limiter' is-struct='yes' visibility='default' is-declaration-only='yes' id='ccfc180c'/>
    <function-decl name='weft_limiter_new' mangled-name='weft_limiter_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_limiter_new@@WEFT_1'>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d379c9fa'/>
    </function-decl>
    <function-decl name='weft_limiter_acquire' mangled-name='weft_limiter_acquire' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_limiter_acquire@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='d379c9fa'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_limiter_try_acquire' mangled-name='weft_limiter_try_acquire' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_limiter_try_acquire@@WEFT_1'>
      <parameter type-id='d379c9fa'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_limiter_free' mangled-name='weft_limiter_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_limiter_free@@WEFT_1'>
      <parameter type-id='d379c9fa'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='parallel_for.c' language='LANG_C11'>
    <pointer-type-def type-id='bcce1fa5' size-in-bits='64' id='dc394fb9'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f82'/>
    <function-decl name='weft_parallel_for' mangled-name='weft_parallel_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_parallel_for@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='dc394fb9'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-type size-in-bits='64' id='bcce1fa5'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='parallel_map.c' language='LANG_C11'>
    <class-decl name='weft_map_options' size-in-bits='576' is-struct='yes' visibility='default' id='67ef332b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='limit' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='window' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='discard' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reserved' type-id='81cc5708' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_map_options' type-id='67ef332b' id='d301944a'/>
    <qualified-type-def type-id='d301944a' const='yes' id='5d1d951a'/>
    <pointer-type-def type-id='5d1d951a' size-in-bits='64' id='c591da90'/>
    <pointer-type-def type-id='37fcbe2f' size-in-bits='64' id='c7372c63'/>
    <pointer-type-def type-id='c039af2e' size-in-bits='64' id='debb4ee8'/>
    <function-decl name='weft_parallel_map' mangled-name='weft_parallel_map' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_parallel_map@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='bc020ea2'/>
      <parameter type-id='bc020ea2'/>
      <parameter type-id='c7372c63'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c591da90'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-type size-in-bits='64' id='37fcbe2f'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='c039af2e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='pool.c' language='LANG_C11'>
    <class-decl name='weft_pool_counters' size-in-bits='1024' is-struct='yes' visibility='default' id='68398026'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='limit' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='workers' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='running' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='queued' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='blocked' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='accepted' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='refused' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='completed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='failed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='panicked' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='reserved' type-id='81cc5708' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_pool_options' size-in-bits='1280' is-struct='yes' visibility='default' id='14f7849b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='workers' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='queue' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='max_blocked' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='submit_timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='task_timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='idle_timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='stack_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='on_panic' type-id='ac0d240b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='worker_init' type-id='5ad9edb6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='worker_destroy' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_pool_counters' type-id='68398026' id='9f266c3b'/>
    <typedef-decl name='weft_pool_options' type-id='14f7849b' id='932a6434'/>
    <qualified-type-def type-id='932a6434' const='yes' id='8cdd68a4'/>
    <pointer-type-def type-id='8cdd68a4' size-in-bits='64' id='4e8b978a'/>
    <pointer-type-def type-id='b4536297' size-in-bits='64' id='ac0d240b'/>
    <pointer-type-def type-id='cd5d79f4' size-in-bits='64' id='5ad9edb6'/>
    <pointer-type-def type-id='9f266c3b' size-in-bits='64' id='375db5cc'/>
    <function-decl name='weft_pool_new' mangled-name='weft_pool_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_new@@WEFT_1'>
      <parameter type-id='4e8b978a'/>
      <return type-id='da2ac178'/>
    </function-decl>
    <function-decl name='weft_pool_submit' mangled-name='weft_pool_submit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_submit@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='da2ac178'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_pool_try_submit' mangled-name='weft_pool_try_submit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_try_submit@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='da2ac178'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_pool_resize' mangled-name='weft_pool_resize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_resize@@WEFT_1'>
      <parameter type-id='da2ac178'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_pool_close' mangled-name='weft_pool_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_close@@WEFT_1'>
      <parameter type-id='da2ac178'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_pool_reopen' mangled-name='weft_pool_reopen' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_reopen@@WEFT_1'>
      <parameter type-id='da2ac178'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_pool_wait' mangled-name='weft_pool_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_wait@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='da2ac178'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_pool_free' mangled-name='weft_pool_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_free@@WEFT_1'>
      <parameter type-id='da2ac178'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_pool_worker_state' mangled-name='weft_pool_worker_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_worker_state@@WEFT_1'>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='weft_pool_get_counters' mangled-name='weft_pool_get_counters' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_pool_get_counters@@WEFT_1'>
      <parameter type-id='da2ac178'/>
      <parameter type-id='375db5cc'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='b4536297'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='cd5d79f4'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='resource.c' language='LANG_C11'>
    <typedef-decl name='weft_resource' type-id='d6613fd8' id='8a7e5a9f'/>
    <typedef-decl name='weft_resource_pool' type-id='ee458943' id='c0e53b7e'/>
    <qualified-type-def type-id='8a7e5a9f' const='yes' id='4467c96f'/>
    <pointer-type-def type-id='4467c96f' size-in-bits='64' id='f461d79f'/>
    <pointer-type-def type-id='8a7e5a9f' size-in-bits='64' id='c826287e'/>
    <pointer-type-def type-id='c826287e' size-in-bits='64' id='68117c3c'/>
    <pointer-type-def type-id='c0e53b7e' size-in-bits='64' id='951512c3'/>
    <class-decl name='weft_resource' is-struct='yes' visibility='default' is-declaration-only='yes' id='d6613fd8'/>
    <class-decl name='weft_resource_pool' is-struct='yes' visibility='default' is-declaration-only='yes' id='ee458943'/>
    <function-decl name='weft_resource_acquire' mangled-name='weft_resource_acquire' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_resource_acquire@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='951512c3'/>
      <parameter type-id='68117c3c'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_resource_value' mangled-name='weft_resource_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_resource_value@@WEFT_1.1'>
      <parameter type-id='f461d79f'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='weft_resource_release' mangled-name='weft_resource_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_resource_release@@WEFT_1.1'>
      <parameter type-id='c826287e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_resource_discard' mangled-name='weft_resource_discard' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_resource_discard@@WEFT_1.1'>
      <parameter type-id='c826287e'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='resource_pool.c' language='LANG_C11'>
    <class-decl name='weft_resource_pool_counters' size-in-bits='704' is-struct='yes' visibility='default' id='2d9bdc61'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='open' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='idle' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='waiting' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_resource_pool_options' size-in-bits='896' is-struct='yes' visibility='default' id='ba41b2ca'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='create' type-id='6cc717e1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='destroy' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='check' type-id='55c3c3e4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='limit' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='idle_timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_resource_pool_counters' type-id='2d9bdc61' id='41a18202'/>
    <typedef-decl name='weft_resource_pool_options' type-id='ba41b2ca' id='32cf2147'/>
    <qualified-type-def type-id='32cf2147' const='yes' id='480bd7b7'/>
    <pointer-type-def type-id='480bd7b7' size-in-bits='64' id='07a46c27'/>
    <pointer-type-def type-id='73bd27a5' size-in-bits='64' id='6cc717e1'/>
    <pointer-type-def type-id='f354fb62' size-in-bits='64' id='55c3c3e4'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <pointer-type-def type-id='41a18202' size-in-bits='64' id='6673ba89'/>
    <function-decl name='weft_resource_pool_new' mangled-name='weft_resource_pool_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_resource_pool_new@@WEFT_1.1'>
      <parameter type-id='07a46c27'/>
      <return type-id='951512c3'/>
    </function-decl>
    <function-decl name='weft_resource_pool_get_counters' mangled-name='weft_resource_pool_get_counters' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_resource_pool_get_counters@@WEFT_1.1'>
      <parameter type-id='951512c3'/>
      <parameter type-id='6673ba89'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_resource_pool_close' mangled-name='weft_resource_pool_close' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_resource_pool_close@@WEFT_1.1'>
      <parameter type-id='951512c3'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_resource_pool_free' mangled-name='weft_resource_pool_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_resource_pool_free@@WEFT_1.1'>
      <parameter type-id='951512c3'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='73bd27a5'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='f354fb62'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='23b0fc07'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='singleflight.c' language='LANG_C11'>
    <class-decl name='weft_singleflight_options' size-in-bits='512' is-struct='yes' visibility='default' id='36d57f4f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='load' type-id='fa48ec92' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='destroy' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reserved' type-id='81c40843' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_flight' type-id='3cf058ea' id='7a85fd29'/>
    <typedef-decl name='weft_singleflight' type-id='0dde03d6' id='282304b1'/>
    <typedef-decl name='weft_singleflight_options' type-id='36d57f4f' id='8ea32d44'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='320' id='81c40843'>
      <subrange length='5' type-id='f0981eeb' id='53010e10'/>
    </array-type-def>
    <qualified-type-def type-id='7a85fd29' const='yes' id='5df97e99'/>
    <pointer-type-def type-id='5df97e99' size-in-bits='64' id='a2c273c9'/>
    <qualified-type-def type-id='8ea32d44' const='yes' id='3c59f294'/>
    <pointer-type-def type-id='3c59f294' size-in-bits='64' id='bf99211a'/>
    <pointer-type-def type-id='832af778' size-in-bits='64' id='fa48ec92'/>
    <pointer-type-def type-id='7a85fd29' size-in-bits='64' id='870e79a8'/>
    <pointer-type-def type-id='870e79a8' size-in-bits='64' id='1dc947a6'/>
    <pointer-type-def type-id='282304b1' size-in-bits='64' id='9f0c296c'/>
    <class-decl name='weft_singleflight' is-struct='yes' visibility='default' is-declaration-only='yes' id='0dde03d6'/>
    <class-decl name='weft_flight' is-struct='yes' visibility='default' is-declaration-only='yes' id='3cf058ea'/>
    <function-decl name='weft_singleflight_new' mangled-name='weft_singleflight_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_singleflight_new@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='bf99211a'/>
      <return type-id='9f0c296c'/>
    </function-decl>
    <function-decl name='weft_singleflight_do' mangled-name='weft_singleflight_do' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_singleflight_do@@WEFT_1.1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='9f0c296c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1dc947a6'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_singleflight_forget' mangled-name='weft_singleflight_forget' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_singleflight_forget@@WEFT_1.1'>
      <parameter type-id='9f0c296c'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_singleflight_free' mangled-name='weft_singleflight_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_singleflight_free@@WEFT_1.1'>
      <parameter type-id='9f0c296c'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_flight_value' mangled-name='weft_flight_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_flight_value@@WEFT_1.1'>
      <parameter type-id='a2c273c9'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='weft_flight_free' mangled-name='weft_flight_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_flight_free@@WEFT_1.1'>
      <parameter type-id='870e79a8'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='832af778'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
</abi-corpus>
