<abi-corpus version='2.1' soname='libweft-curl.so.1'>
  <elf-function-symbols>
    <elf-symbol name='weft_curl_free' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_curl_new' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='weft_curl_perform' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='client.c' language='LANG_C11'>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <class-decl name='weft_curl_options' size-in-bits='512' is-struct='yes' visibility='default' id='a35db7e7'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='connections' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='reserved' type-id='c5c8f07d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='CURL' type-id='48b5725f' id='8f265576'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='weft_ctx' type-id='34918f81' id='1803723c'/>
    <typedef-decl name='weft_curl' type-id='437f40de' id='901351c1'/>
    <typedef-decl name='weft_curl_options' type-id='a35db7e7' id='62e26a14'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='448' id='c5c8f07d'>
      <subrange length='7' type-id='f0981eeb' id='16fc326e'/>
    </array-type-def>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='8f265576' size-in-bits='64' id='13241c23'/>
    <qualified-type-def type-id='62e26a14' const='yes' id='b93f3ee4'/>
    <pointer-type-def type-id='b93f3ee4' size-in-bits='64' id='6c8fde4a'/>
    <pointer-type-def type-id='1803723c' size-in-bits='64' id='15a681e9'/>
    <pointer-type-def type-id='901351c1' size-in-bits='64' id='811e0b64'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f81'/>
    <type-decl name='void' id='48b5725f'/>
    <class-decl name='weft_curl' is-struct='yes' visibility='default' is-declaration-only='yes' id='437f40de'/>
    <function-decl name='weft_curl_perform' mangled-name='weft_curl_perform' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_curl_perform@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='811e0b64'/>
      <parameter type-id='13241c23'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='weft_curl_new' mangled-name='weft_curl_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_curl_new@@WEFT_1'>
      <parameter type-id='6c8fde4a'/>
      <return type-id='811e0b64'/>
    </function-decl>
    <function-decl name='weft_curl_free' mangled-name='weft_curl_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_curl_free@@WEFT_1'>
      <parameter type-id='811e0b64'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
