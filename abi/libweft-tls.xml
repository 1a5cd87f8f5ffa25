<abi-corpus version='2.1' soname='libweft-tls.so.1'>
  <elf-function-symbols>
    <elf-symbol name='weft_tls_accept' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_tls_connect' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_tls_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_tls_get_info' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_tls_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_tls_strerror' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='client.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <typedef-decl name='weft_ctx' type-id='34918f81' id='1803723c'/>
    <typedef-decl name='weft_socket' type-id='e1abb575' id='dd1bbcf2'/>
    <typedef-decl name='weft_tls' type-id='050f6d65' id='47aca3c8'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='1803723c' size-in-bits='64' id='15a681e9'/>
    <pointer-type-def type-id='dd1bbcf2' size-in-bits='64' id='db1d20a5'/>
    <pointer-type-def type-id='47aca3c8' size-in-bits='64' id='a2a1d9f5'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f81'/>
    <class-decl name='weft_socket' is-struct='yes' visibility='default' is-declaration-only='yes' id='e1abb575'/>
    <function-decl name='weft_tls_connect' mangled-name='weft_tls_connect' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_tls_connect@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='a2a1d9f5'/>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <class-decl name='weft_tls' is-struct='yes' visibility='default' is-declaration-only='yes' id='050f6d65'/>
  </abi-instr>
  <abi-instr address-size='64' path='config.c' language='LANG_C11'>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='weft_tls_free' mangled-name='weft_tls_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_tls_free@@WEFT_1'>
      <parameter type-id='a2a1d9f5'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='info.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <class-decl name='weft_tls_info' size-in-bits='960' is-struct='yes' visibility='default' id='73c8d58e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='version' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cipher' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='protocol' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='peer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='peer_certificate' type-id='66fd8155' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='resumed' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='weft_tls_info' type-id='73c8d58e' id='49511eb5'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='512' id='c5d13f42'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='49511eb5' size-in-bits='64' id='6c006114'/>
    <pointer-type-def type-id='704a7505' size-in-bits='64' id='66fd8155'/>
    <class-decl name='weft_socket' is-struct='yes' visibility='default' is-declaration-only='yes' id='e1abb576'/>
    <class-decl name='x509_st' is-struct='yes' visibility='default' is-declaration-only='yes' id='704a7505'/>
    <function-decl name='weft_tls_strerror' mangled-name='weft_tls_strerror' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_tls_strerror@@WEFT_1'>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='weft_tls_get_info' mangled-name='weft_tls_get_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_tls_get_info@@WEFT_1'>
      <parameter type-id='db1d20a5'/>
      <parameter type-id='6c006114'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='options.c' language='LANG_C11'>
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
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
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
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='weft_duration' type-id='9da381c4' id='23b0fc07'/>
    <typedef-decl name='weft_tls_client_auth' type-id='a6d7e1e9' id='017891dd'/>
    <typedef-decl name='weft_tls_options' type-id='617789c0' id='acee9655'/>
    <typedef-decl name='weft_tls_version' type-id='cdb1fb4b' id='072dd607'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='acee9655' const='yes' id='65174ac5'/>
    <pointer-type-def type-id='65174ac5' size-in-bits='64' id='12aaf63d'/>
    <pointer-type-def type-id='f0c47b81' size-in-bits='64' id='395c817d'/>
    <pointer-type-def type-id='5663aaba' size-in-bits='64' id='a0aa368c'/>
    <pointer-type-def type-id='f30a2633' size-in-bits='64' id='f4761213'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='a2a1d9f5' size-in-bits='64' id='e3c9fa0d'/>
    <class-decl name='ssl_ctx_st' is-struct='yes' visibility='default' is-declaration-only='yes' id='f30a2633'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f82'/>
    <function-decl name='weft_tls_new' mangled-name='weft_tls_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_tls_new@@WEFT_1'>
      <parameter type-id='12aaf63d'/>
      <parameter type-id='e3c9fa0d'/>
      <return type-id='95e97e5e'/>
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
  <abi-instr address-size='64' path='server.c' language='LANG_C11'>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f83'/>
    <class-decl name='weft_socket' is-struct='yes' visibility='default' is-declaration-only='yes' id='e1abb577'/>
    <function-decl name='weft_tls_accept' mangled-name='weft_tls_accept' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_tls_accept@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='a2a1d9f5'/>
      <parameter type-id='db1d20a5'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
