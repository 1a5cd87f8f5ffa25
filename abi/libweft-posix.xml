<abi-corpus version='2.1' soname='libweft-posix.so.1'>
  <elf-function-symbols>
    <elf-symbol name='weft_posix_call' version='WEFT_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='call.c' language='LANG_C11'>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <typedef-decl name='weft_ctx' type-id='34918f81' id='1803723c'/>
    <typedef-decl name='weft_task' type-id='7a3b28cf' id='612e5e72'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='1803723c' size-in-bits='64' id='15a681e9'/>
    <pointer-type-def type-id='612e5e72' size-in-bits='64' id='0aee9a59'/>
    <class-decl name='weft_ctx' is-struct='yes' visibility='default' is-declaration-only='yes' id='34918f81'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='weft_posix_call' mangled-name='weft_posix_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='weft_posix_call@@WEFT_1'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='0aee9a59'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-type size-in-bits='64' id='7a3b28cf'>
      <parameter type-id='15a681e9'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
</abi-corpus>
