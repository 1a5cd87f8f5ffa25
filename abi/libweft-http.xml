<abi-corpus version='2.1' soname='libweft-http.so.1'>
  <elf-function-symbols>
    <elf-symbol name='weft_cookies_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookies_get' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookies_load' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookies_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_cookies_set' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_add_header' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_begin_reply' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_client_close_idle' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_client_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_client_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_connection_ctx' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_content_length' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_debug' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_do' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_event_head' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_get' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_header' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_header_at' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_method' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_parse_date' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_path' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_query' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_query_at' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_read' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_read_all' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_reason' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_receive' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_receive_all' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_reply' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_request_header' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_request_header_at' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_response_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_response_info' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_response_url' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_serve' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_set_decoding' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_socket' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_status' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_target' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_http_write' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ip_format' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ip_format_endpoint' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ip_get_kind' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ip_is_v4' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ip_kind_name' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ip_parse' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ip_parse_endpoint' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ip_range_contains' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_ip_range_parse' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_proxies_choose' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_proxies_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_proxies_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_resolver_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_resolver_look_up' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_resolver_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_resolver_refresh' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_copy' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_decode' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_parse' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_url_same_origin' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='call.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='2560' id='30272aac'>
      <subrange length='320' type-id='f0981eeb' id='55fabd94'/>
    </array-type-def>
    <enum-decl name='weft_http_phase' id='6dbd9dbf'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WEFT_HTTP_STARTING' value='0'/>
      <enumerator name='WEFT_HTTP_RESOLVING' value='1'/>
      <enumerator name='WEFT_HTTP_CONNECTING' value='2'/>
      <enumerator name='WEFT_HTTP_HANDSHAKING' value='3'/>
      <enumerator name='WEFT_HTTP_SENDING' value='4'/>
      <enumerator name='WEFT_HTTP_WAITING' value='5'/>
      <enumerator name='WEFT_HTTP_RECEIVING' value='6'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='weft_http_event' size-in-bits='320' is-struct='yes' visibility='default' id='c4800c2b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='phase' type-id='efbedd6b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='url' type-id='c9e3ceda' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='info' type-id='15ae4036' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='fd' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='response' type-id='c88d91cb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_http_info' size-in-bits='3776' is-struct='yes' visibility='default' id='5d2d73c9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='phase' type-id='efbedd6b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='version' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='redirects' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reused' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='104'>
        <var-decl name='maybe_processed' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='112'>
        <var-decl name='proxy_failed' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='proxy_status' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='has_address' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='168'>
        <var-decl name='address' type-id='9517d7da' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='started' type-id='cda2bc8a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='resolved' type-id='cda2bc8a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='connected' type-id='cda2bc8a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='secured' type-id='cda2bc8a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='sent' type-id='cda2bc8a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='answered' type-id='cda2bc8a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='error' type-id='30272aac' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3264'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_http_request' size-in-bits='1472' is-struct='yes' visibility='default' id='18c8b3a6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='method' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='url' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='headers' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='body' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='body_size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='read_body' type-id='459b3df1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='rewind_body' type-id='b9b212f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='no_redirects' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='456'>
        <var-decl name='idempotent' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='464'>
        <var-decl name='connect_only' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='472'>
        <var-decl name='accept_partial' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='cookies' type-id='cdb00603' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='addresses' type-id='719d4360' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='address_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='allow_address' type-id='9dda3817' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='trace' type-id='e4a19b77' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='info' type-id='a3279d91' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_ip' size-in-bits='128' is-struct='yes' visibility='default' id='ade9ab85'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='bytes' type-id='fa9986a5' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_url' size-in-bits='1152' is-struct='yes' visibility='default' id='685d075d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='text' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='host' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='port' type-id='149c6638' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='208'>
        <var-decl name='secure' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='216'>
        <var-decl name='host_is_address' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='username' type-id='eb3ff1f8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='password' type-id='eb3ff1f8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='authority' type-id='eb3ff1f8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='target' type-id='eb3ff1f8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='path' type-id='eb3ff1f8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='query' type-id='eb3ff1f8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='fragment' type-id='eb3ff1f8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_url_part' size-in-bits='128' is-struct='yes' visibility='default' id='1af84e7f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint16_t' type-id='f0981eec' id='253c2d2a'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint16_t' type-id='253c2d2a' id='149c6638'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <typedef-decl name='weft_cookies' type-id='1a08b153' id='64144eda'/>
    <typedef-decl name='weft_ctx' type-id='34918f81' id='1803723c'/>
    <typedef-decl name='weft_http_client' type-id='55bcd3fa' id='a63cc683'/>
    <typedef-decl name='weft_http_event' type-id='c4800c2b' id='99ba166c'/>
    <typedef-decl name='weft_http_info' type-id='5d2d73c9' id='add70fe8'/>
    <typedef-decl name='weft_http_phase' type-id='6dbd9dbf' id='efbedd6b'/>
    <typedef-decl name='weft_http_request' type-id='18c8b3a6' id='da9704ed'/>
    <typedef-decl name='weft_http_response' type-id='43d934fa' id='dc8e40d3'/>
    <typedef-decl name='weft_ip' type-id='ade9ab85' id='9517d7da'/>
    <typedef-decl name='weft_read_function' type-id='82253211' id='4b8dfe10'/>
    <typedef-decl name='weft_time' type-id='9da381c4' id='cda2bc8a'/>
    <typedef-decl name='weft_url' type-id='685d075d' id='c42ecda4'/>
    <typedef-decl name='weft_url_part' type-id='1af84e7f' id='eb3ff1f8'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='512' id='c5d13f42'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='b96825af' size-in-bits='128' id='fa9986a5'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='f0981eec'/>
    <pointer-type-def type-id='fb178bd3' size-in-bits='64' id='9dda3817'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='99ba166c' const='yes' id='2680417c'/>
    <pointer-type-def type-id='2680417c' size-in-bits='64' id='f1e6da62'/>
    <qualified-type-def type-id='add70fe8' const='yes' id='b8773898'/>
    <pointer-type-def type-id='b8773898' size-in-bits='64' id='15ae4036'/>
    <qualified-type-def type-id='da9704ed' const='yes' id='a57a8d1d'/>
    <pointer-type-def type-id='a57a8d1d' size-in-bits='64' id='b6ec4d95'/>
    <qualified-type-def type-id='dc8e40d3' const='yes' id='e72531c3'/>
    <pointer-type-def type-id='e72531c3' size-in-bits='64' id='c88d91cb'/>
    <qualified-type-def type-id='9517d7da' const='yes' id='7e9d4b0a'/>
    <pointer-type-def type-id='7e9d4b0a' size-in-bits='64' id='719d4360'/>
    <qualified-type-def type-id='c42ecda4' const='yes' id='eeb825d4'/>
    <pointer-type-def type-id='eeb825d4' size-in-bits='64' id='c9e3ceda'/>
    <pointer-type-def type-id='9efbfb11' size-in-bits='64' id='b9b212f5'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='34888f83' size-in-bits='64' id='e4a19b77'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='64144eda' size-in-bits='64' id='cdb00603'/>
    <pointer-type-def type-id='1803723c' size-in-bits='64' id='15a681e9'/>
    <pointer-type-def type-id='a63cc683' size-in-bits='64' id='4281ca88'/>
    <pointer-type-def type-id='add70fe8' size-in-bits='64' id='a3279d91'/>
    <pointer-type-def type-id='dc8e40d3' size-in-bits='64' id='e793a0d8'/>
    <pointer-type-def type-id='e793a0d8' size-in-bits='64' id='7f665cf6'/>
    <pointer-type-def type-id='4b8dfe10' size-in-bits='64' id='459b3df1'/>
    <class-decl name='weft_cookies' is-struct='yes' visibility='default' is-declaration-only='yes' id='1a08b153'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f81'/>
    <type-decl name='void' id='48b5725f'/>
    <class-decl name='weft_http_client' is-struct='yes' visibility='default' is-declaration-only='yes' id='55bcd3fa'/>
    <class-decl name='weft_http_response' is-struct='yes' visibility='default' is-declaration-only='yes' id='43d934fa'/>
    <function-decl name='weft_http_do' mangled-name='weft_http_do' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_do@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='4281ca88'/>
      <parameter type-id='b6ec4d95'/>
      <parameter type-id='7f665cf6'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_http_get' mangled-name='weft_http_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_get@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='4281ca88'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7f665cf6'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-type size-in-bits='64' id='fb178bd3'>
      <parameter type-id='719d4360'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='9efbfb11'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='82253211'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='34888f83'>
      <parameter type-id='f1e6da62'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='client.c' language='LANG_C11'>
    <enum-decl name='weft_tls_client_auth' id='a6d7e1e9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WEFT_TLS_NO_CERTIFICATE' value='0'/>
      <enumerator name='WEFT_TLS_OPTIONAL_CERTIFICATE' value='1'/>
      <enumerator name='WEFT_TLS_REQUIRED_CERTIFICATE' value='2'/>
    </enum-decl>
    <enum-decl name='weft_tls_version' id='cdb1fb4b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WEFT_TLS_1_2' value='0'/>
      <enumerator name='WEFT_TLS_1_3' value='1'/>
    </enum-decl>
    <class-decl name='weft_http_client_options' size-in-bits='1600' is-struct='yes' visibility='default' id='69c8715b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='connect_timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='stall_timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='idle_timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='max_connections' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='max_idle' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='max_redirects' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='max_head_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='http1_only' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='user_agent' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='tls' type-id='12aaf63d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='proxies' type-id='b9315681' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='resolver' type-id='193a8bfc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='cookies' type-id='cdb00603' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='error' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='reserved' type-id='f30ca671' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_tls_options' size-in-bits='1344' is-struct='yes' visibility='default' id='617789c0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='ca_file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ca_dir' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='certificate_file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='key_file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='key_password' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='protocols' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='min_version' type-id='072dd607' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='client_auth' type-id='017891dd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='insecure' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='480'>
        <var-decl name='sessions' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='handshake_timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='choose' type-id='a0aa368c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='configure' type-id='395c817d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='error' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_duration' type-id='9da381c4' id='23b0fc07'/>
    <typedef-decl name='weft_http_client_options' type-id='69c8715b' id='b5b7bd0a'/>
    <typedef-decl name='weft_proxies' type-id='a3c5a640' id='c6c3de41'/>
    <typedef-decl name='weft_resolver' type-id='a1e359e6' id='7d0963dd'/>
    <typedef-decl name='weft_tls' type-id='050f6d65' id='47aca3c8'/>
    <typedef-decl name='weft_tls_client_auth' type-id='a6d7e1e9' id='017891dd'/>
    <typedef-decl name='weft_tls_options' type-id='617789c0' id='acee9655'/>
    <typedef-decl name='weft_tls_version' type-id='cdb1fb4b' id='072dd607'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='768' id='f30ca671'>
      <subrange length='12' type-id='f0981eeb' id='84827bdc'/>
    </array-type-def>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='b5b7bd0a' const='yes' id='eb9f9ada'/>
    <pointer-type-def type-id='eb9f9ada' size-in-bits='64' id='dc40e7d0'/>
    <qualified-type-def type-id='c6c3de41' const='yes' id='a775a431'/>
    <pointer-type-def type-id='a775a431' size-in-bits='64' id='b9315681'/>
    <qualified-type-def type-id='acee9655' const='yes' id='65174ac5'/>
    <pointer-type-def type-id='65174ac5' size-in-bits='64' id='12aaf63d'/>
    <pointer-type-def type-id='f0c47b81' size-in-bits='64' id='395c817d'/>
    <pointer-type-def type-id='5663aaba' size-in-bits='64' id='a0aa368c'/>
    <pointer-type-def type-id='f30a2633' size-in-bits='64' id='f4761213'/>
    <pointer-type-def type-id='4281ca88' size-in-bits='64' id='5451fd06'/>
    <pointer-type-def type-id='7d0963dd' size-in-bits='64' id='193a8bfc'/>
    <pointer-type-def type-id='47aca3c8' size-in-bits='64' id='a2a1d9f5'/>
    <pointer-type-def type-id='a2a1d9f5' size-in-bits='64' id='e3c9fa0d'/>
    <class-decl name='ssl_ctx_st' is-struct='yes' visibility='default' is-declaration-only='yes' id='f30a2633'/>
    <class-decl name='weft_cookies' is-struct='yes' visibility='default' is-declaration-only='yes' id='1a08b154'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f82'/>
    <class-decl name='weft_proxies' is-struct='yes' visibility='default' is-declaration-only='yes' id='a3c5a640'/>
    <class-decl name='weft_resolver' is-struct='yes' visibility='default' is-declaration-only='yes' id='a1e359e6'/>
    <class-decl name='weft_tls' is-struct='yes' visibility='default' is-declaration-only='yes' id='050f6d65'/>
    <function-decl name='weft_http_client_new' mangled-name='weft_http_client_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_client_new@@WEFT_1'>
      <parameter type-id='dc40e7d0'/>
      <parameter type-id='5451fd06'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_http_client_close_idle' mangled-name='weft_http_client_close_idle' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_client_close_idle@@WEFT_1'>
      <parameter type-id='4281ca88'/>
      <parameter type-id='c9e3ceda'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_http_client_free' mangled-name='weft_http_client_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_client_free@@WEFT_1'>
      <parameter type-id='4281ca88'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='f0c47b81'>
      <parameter type-id='f4761213'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='5663aaba'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='e3c9fa0d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='report.c' language='LANG_C11'>
    <function-decl name='weft_http_event_head' mangled-name='weft_http_event_head' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_event_head@@WEFT_1'>
      <parameter type-id='f1e6da62'/>
      <return type-id='26a90f95'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='response.c' language='LANG_C11'>
    <enum-decl name='weft_http_decoding' id='65df764d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WEFT_HTTP_DECODE_ALL' value='0'/>
      <enumerator name='WEFT_HTTP_DECODE_NONE' value='1'/>
      <enumerator name='WEFT_HTTP_DECODE_KEEP_GZIP' value='2'/>
    </enum-decl>
    <typedef-decl name='weft_http_decoding' type-id='65df764d' id='18237909'/>
    <pointer-type-def type-id='26a90f95' size-in-bits='64' id='9b23c9ad'/>
    <pointer-type-def type-id='80f4b756' size-in-bits='64' id='7d3cd834'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f83'/>
    <function-decl name='weft_http_read' mangled-name='weft_http_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_read@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='e793a0d8'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_http_read_all' mangled-name='weft_http_read_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_read_all@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='e793a0d8'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9b23c9ad'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_http_set_decoding' mangled-name='weft_http_set_decoding' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_set_decoding@@WEFT_1'>
      <parameter type-id='e793a0d8'/>
      <parameter type-id='18237909'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_http_status' mangled-name='weft_http_status' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_status@@WEFT_1'>
      <parameter type-id='c88d91cb'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_http_header' mangled-name='weft_http_header' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_header@@WEFT_1'>
      <parameter type-id='c88d91cb'/>
      <parameter type-id='80f4b756'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_http_header_at' mangled-name='weft_http_header_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_header_at@@WEFT_1'>
      <parameter type-id='c88d91cb'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='weft_http_content_length' mangled-name='weft_http_content_length' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_content_length@@WEFT_1'>
      <parameter type-id='c88d91cb'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='weft_http_response_url' mangled-name='weft_http_response_url' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_response_url@@WEFT_1'>
      <parameter type-id='c88d91cb'/>
      <return type-id='c9e3ceda'/>
    </function-decl>
    <function-decl name='weft_http_response_info' mangled-name='weft_http_response_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_response_info@@WEFT_1'>
      <parameter type-id='c88d91cb'/>
      <return type-id='15ae4036'/>
    </function-decl>
    <function-decl name='weft_http_response_free' mangled-name='weft_http_response_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_response_free@@WEFT_1'>
      <parameter type-id='e793a0d8'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='date.c' language='LANG_C11'>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <function-decl name='weft_http_parse_date' mangled-name='weft_http_parse_date' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_parse_date@@WEFT_1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='file.c' language='LANG_C11'>
    <class-decl name='weft_cookies' is-struct='yes' visibility='default' is-declaration-only='yes' id='1a08b155'/>
    <function-decl name='weft_cookies_load' mangled-name='weft_cookies_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookies_load@@WEFT_1'>
      <parameter type-id='cdb00603'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='26a90f95'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='jar.c' language='LANG_C11'>
    <class-decl name='weft_cookies_options' size-in-bits='704' is-struct='yes' visibility='default' id='0ad4641a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='max_cookie_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='max_per_site' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='max_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_cookies_options' type-id='0ad4641a' id='a47f307b'/>
    <qualified-type-def type-id='a47f307b' const='yes' id='24efa1cb'/>
    <pointer-type-def type-id='24efa1cb' size-in-bits='64' id='063bd533'/>
    <function-decl name='weft_cookies_new' mangled-name='weft_cookies_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookies_new@@WEFT_1'>
      <parameter type-id='063bd533'/>
      <return type-id='cdb00603'/>
    </function-decl>
    <function-decl name='weft_cookies_free' mangled-name='weft_cookies_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookies_free@@WEFT_1'>
      <parameter type-id='cdb00603'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_cookies_set' mangled-name='weft_cookies_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookies_set@@WEFT_1'>
      <parameter type-id='cdb00603'/>
      <parameter type-id='c9e3ceda'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_cookies_get' mangled-name='weft_cookies_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_cookies_get@@WEFT_1'>
      <parameter type-id='cdb00603'/>
      <parameter type-id='c9e3ceda'/>
      <parameter type-id='9b23c9ad'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='handler.c' language='LANG_C11'>
    <typedef-decl name='weft_http_exchange' type-id='86cc34fc' id='1abccc01'/>
    <pointer-type-def type-id='1abccc01' size-in-bits='64' id='4ed6b71a'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f84'/>
    <class-decl name='weft_http_exchange' is-struct='yes' visibility='default' is-declaration-only='yes' id='86cc34fc'/>
    <function-decl name='weft_http_debug' mangled-name='weft_http_debug' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_debug@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='4ed6b71a'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='ip.c' language='LANG_C11'>
    <pointer-type-def type-id='9517d7da' size-in-bits='64' id='3118c185'/>
    <function-decl name='weft_ip_is_v4' mangled-name='weft_ip_is_v4' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ip_is_v4@@WEFT_1'>
      <parameter type-id='719d4360'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='weft_ip_parse' mangled-name='weft_ip_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ip_parse@@WEFT_1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3118c185'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_ip_parse_endpoint' mangled-name='weft_ip_parse_endpoint' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ip_parse_endpoint@@WEFT_1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3118c185'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_ip_format' mangled-name='weft_ip_format' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ip_format@@WEFT_1'>
      <parameter type-id='719d4360'/>
      <parameter type-id='26a90f95'/>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-decl name='weft_ip_format_endpoint' mangled-name='weft_ip_format_endpoint' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ip_format_endpoint@@WEFT_1'>
      <parameter type-id='719d4360'/>
      <parameter type-id='149c6638'/>
      <parameter type-id='26a90f95'/>
      <return type-id='26a90f95'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='ip_range.c' language='LANG_C11'>
    <enum-decl name='weft_ip_kind' id='33db85e9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WEFT_IP_PUBLIC' value='0'/>
      <enumerator name='WEFT_IP_UNSPECIFIED' value='1'/>
      <enumerator name='WEFT_IP_LOOPBACK' value='2'/>
      <enumerator name='WEFT_IP_PRIVATE' value='3'/>
      <enumerator name='WEFT_IP_SHARED' value='4'/>
      <enumerator name='WEFT_IP_LINK_LOCAL' value='5'/>
      <enumerator name='WEFT_IP_MULTICAST' value='6'/>
      <enumerator name='WEFT_IP_RESERVED' value='7'/>
    </enum-decl>
    <class-decl name='weft_ip_range' size-in-bits='160' is-struct='yes' visibility='default' id='fdfca8fb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='base' type-id='9517d7da' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bits' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_ip_kind' type-id='33db85e9' id='260e2955'/>
    <typedef-decl name='weft_ip_range' type-id='fdfca8fb' id='675c4a74'/>
    <qualified-type-def type-id='675c4a74' const='yes' id='2b61eb24'/>
    <pointer-type-def type-id='2b61eb24' size-in-bits='64' id='5925070a'/>
    <pointer-type-def type-id='675c4a74' size-in-bits='64' id='2e4f202b'/>
    <function-decl name='weft_ip_get_kind' mangled-name='weft_ip_get_kind' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ip_get_kind@@WEFT_1'>
      <parameter type-id='719d4360'/>
      <return type-id='260e2955'/>
    </function-decl>
    <function-decl name='weft_ip_kind_name' mangled-name='weft_ip_kind_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ip_kind_name@@WEFT_1'>
      <parameter type-id='260e2955'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_ip_range_parse' mangled-name='weft_ip_range_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ip_range_parse@@WEFT_1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='2e4f202b'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_ip_range_contains' mangled-name='weft_ip_range_contains' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_ip_range_contains@@WEFT_1'>
      <parameter type-id='5925070a'/>
      <parameter type-id='719d4360'/>
      <return type-id='c894953d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='proxies.c' language='LANG_C11'>
    <enum-decl name='weft_proxy_kind' id='13bfad6c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='WEFT_PROXY_HTTP' value='0'/>
      <enumerator name='WEFT_PROXY_HTTPS' value='1'/>
      <enumerator name='WEFT_PROXY_SOCKS4' value='2'/>
      <enumerator name='WEFT_PROXY_SOCKS4A' value='3'/>
      <enumerator name='WEFT_PROXY_SOCKS5' value='4'/>
      <enumerator name='WEFT_PROXY_SOCKS5H' value='5'/>
    </enum-decl>
    <class-decl name='weft_proxy' size-in-bits='640' is-struct='yes' visibility='default' id='36a5c934'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='7e4b14f8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='host' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='port' type-id='149c6638' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='144'>
        <var-decl name='resolves_names' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='password' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='authorization' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='reserved' type-id='85c64d26' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_proxy' type-id='36a5c934' id='b5d3c88d'/>
    <typedef-decl name='weft_proxy_kind' type-id='13bfad6c' id='7e4b14f8'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='256' id='85c64d26'>
      <subrange length='4' type-id='f0981eeb' id='16fe7105'/>
    </array-type-def>
    <qualified-type-def type-id='b5d3c88d' const='yes' id='3f70c87d'/>
    <pointer-type-def type-id='3f70c87d' size-in-bits='64' id='358b60f5'/>
    <pointer-type-def type-id='c6c3de41' size-in-bits='64' id='2cddfab6'/>
    <pointer-type-def type-id='2cddfab6' size-in-bits='64' id='3d718394'/>
    <function-decl name='weft_proxies_new' mangled-name='weft_proxies_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_proxies_new@@WEFT_1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='26a90f95'/>
      <parameter type-id='3d718394'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_proxies_free' mangled-name='weft_proxies_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_proxies_free@@WEFT_1'>
      <parameter type-id='2cddfab6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_proxies_choose' mangled-name='weft_proxies_choose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_proxies_choose@@WEFT_1'>
      <parameter type-id='b9315681'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='80f4b756'/>
      <return type-id='358b60f5'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='resolver.c' language='LANG_C11'>
    <class-decl name='weft_resolved' size-in-bits='4544' is-struct='yes' visibility='default' id='b3e3763c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='addresses' type-id='c36ce7fa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4096'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4160'>
        <var-decl name='expires' type-id='cda2bc8a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4224'>
        <var-decl name='is_partial' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4288'>
        <var-decl name='reserved' type-id='85c64d26' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='weft_resolver_options' size-in-bits='1024' is-struct='yes' visibility='default' id='7592649f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='servers' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='hosts_file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='resolv_conf' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='max_ttl' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='cache_size' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='pace' type-id='fcec7c36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_resolved' type-id='b3e3763c' id='8709739b'/>
    <typedef-decl name='weft_resolver_options' type-id='7592649f' id='d5d0eb08'/>
    <array-type-def dimensions='1' type-id='9517d7da' size-in-bits='4096' id='c36ce7fa'>
      <subrange length='32' type-id='f0981eeb' id='ae5bde82'/>
    </array-type-def>
    <qualified-type-def type-id='d5d0eb08' const='yes' id='7c0f1dd8'/>
    <pointer-type-def type-id='7c0f1dd8' size-in-bits='64' id='3dcc23f6'/>
    <pointer-type-def type-id='e20ad6bc' size-in-bits='64' id='fcec7c36'/>
    <pointer-type-def type-id='8709739b' size-in-bits='64' id='1967ab9a'/>
    <pointer-type-def type-id='193a8bfc' size-in-bits='64' id='8d2a21e2'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f85'/>
    <function-decl name='weft_resolver_look_up' mangled-name='weft_resolver_look_up' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_resolver_look_up@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='193a8bfc'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1967ab9a'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_resolver_refresh' mangled-name='weft_resolver_refresh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_resolver_refresh@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='193a8bfc'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1967ab9a'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_resolver_new' mangled-name='weft_resolver_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_resolver_new@@WEFT_1'>
      <parameter type-id='3dcc23f6'/>
      <parameter type-id='8d2a21e2'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_resolver_free' mangled-name='weft_resolver_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_resolver_free@@WEFT_1'>
      <parameter type-id='193a8bfc'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='e20ad6bc'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='reason.c' language='LANG_C11'>
    <function-decl name='weft_http_reason' mangled-name='weft_http_reason' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_reason@@WEFT_1'>
      <parameter type-id='95e97e5e'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='receive.c' language='LANG_C11'>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f86'/>
    <function-decl name='weft_http_receive' mangled-name='weft_http_receive' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_receive@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='4ed6b71a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_http_receive_all' mangled-name='weft_http_receive_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_receive_all@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='4ed6b71a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9b23c9ad'/>
      <parameter type-id='78c01427'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='reply.c' language='LANG_C11'>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f87'/>
    <function-decl name='weft_http_add_header' mangled-name='weft_http_add_header' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_add_header@@WEFT_1'>
      <parameter type-id='4ed6b71a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_http_reply' mangled-name='weft_http_reply' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_reply@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='4ed6b71a'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_http_begin_reply' mangled-name='weft_http_begin_reply' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_begin_reply@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='4ed6b71a'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_http_write' mangled-name='weft_http_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_write@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='4ed6b71a'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='request.c' language='LANG_C11'>
    <typedef-decl name='weft_socket' type-id='e1abb575' id='dd1bbcf2'/>
    <qualified-type-def type-id='1abccc01' const='yes' id='321b6411'/>
    <pointer-type-def type-id='321b6411' size-in-bits='64' id='1c1ec8e1'/>
    <pointer-type-def type-id='dd1bbcf2' size-in-bits='64' id='db1d20a5'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f88'/>
    <class-decl name='weft_socket' is-struct='yes' visibility='default' is-declaration-only='yes' id='e1abb575'/>
    <function-decl name='weft_http_method' mangled-name='weft_http_method' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_method@@WEFT_1'>
      <parameter type-id='1c1ec8e1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_http_target' mangled-name='weft_http_target' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_target@@WEFT_1'>
      <parameter type-id='1c1ec8e1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_http_path' mangled-name='weft_http_path' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_path@@WEFT_1'>
      <parameter type-id='1c1ec8e1'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_http_query_at' mangled-name='weft_http_query_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_query_at@@WEFT_1'>
      <parameter type-id='1c1ec8e1'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='weft_http_query' mangled-name='weft_http_query' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_query@@WEFT_1'>
      <parameter type-id='1c1ec8e1'/>
      <parameter type-id='80f4b756'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_http_request_header_at' mangled-name='weft_http_request_header_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_request_header_at@@WEFT_1'>
      <parameter type-id='1c1ec8e1'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7d3cd834'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='weft_http_request_header' mangled-name='weft_http_request_header' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_request_header@@WEFT_1'>
      <parameter type-id='1c1ec8e1'/>
      <parameter type-id='80f4b756'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_http_socket' mangled-name='weft_http_socket' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_socket@@WEFT_1'>
      <parameter type-id='1c1ec8e1'/>
      <return type-id='db1d20a5'/>
    </function-decl>
    <function-decl name='weft_http_connection_ctx' mangled-name='weft_http_connection_ctx' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_connection_ctx@@WEFT_1'>
      <parameter type-id='1c1ec8e1'/>
      <return type-id='15a681e9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='serve.c' language='LANG_C11'>
    <class-decl name='weft_http_server_options' size-in-bits='1408' is-struct='yes' visibility='default' id='8bb98faf'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='handle' type-id='4410ad1c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='on_error' type-id='dc3e07bc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='tls' type-id='a2a1d9f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='max_connections' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='max_in_flight' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='max_head_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='max_body_size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='stack_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='head_timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='request_timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='io_timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='idle_timeout' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='grace' type-id='23b0fc07' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='weft_http_server_options' type-id='8bb98faf' id='f51c0ec6'/>
    <qualified-type-def type-id='f51c0ec6' const='yes' id='fc178236'/>
    <pointer-type-def type-id='fc178236' size-in-bits='64' id='f501d214'/>
    <pointer-type-def type-id='7dd95832' size-in-bits='64' id='4410ad1c'/>
    <pointer-type-def type-id='58ae8a1a' size-in-bits='64' id='dc3e07bc'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f89'/>
    <class-decl name='weft_socket' is-struct='yes' visibility='default' is-declaration-only='yes' id='e1abb576'/>
    <class-decl name='weft_tls' is-struct='yes' visibility='default' is-declaration-only='yes' id='050f6d66'/>
    <function-decl name='weft_http_serve' mangled-name='weft_http_serve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_http_serve@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='f501d214'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-type size-in-bits='64' id='58ae8a1a'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7dd95832'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='4ed6b71a'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='prepare.c' language='LANG_C11'>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eed'/>
    <pointer-type-def type-id='c42ecda4' size-in-bits='64' id='4b70ad2d'/>
    <pointer-type-def type-id='4b70ad2d' size-in-bits='64' id='c9606205'/>
    <function-decl name='weft_url_parse' mangled-name='weft_url_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_parse@@WEFT_1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='c9e3ceda'/>
      <parameter type-id='f0981eed'/>
      <parameter type-id='c9606205'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='url.c' language='LANG_C11'>
    <function-decl name='weft_url_copy' mangled-name='weft_url_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_copy@@WEFT_1'>
      <parameter type-id='c9e3ceda'/>
      <return type-id='4b70ad2d'/>
    </function-decl>
    <function-decl name='weft_url_free' mangled-name='weft_url_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_free@@WEFT_1'>
      <parameter type-id='4b70ad2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='weft_url_same_origin' mangled-name='weft_url_same_origin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_same_origin@@WEFT_1'>
      <parameter type-id='c9e3ceda'/>
      <parameter type-id='c9e3ceda'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='weft_url_decode' mangled-name='weft_url_decode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_url_decode@@WEFT_1'>
      <parameter type-id='eb3ff1f8'/>
      <parameter type-id='26a90f95'/>
      <return type-id='b59d7dce'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
