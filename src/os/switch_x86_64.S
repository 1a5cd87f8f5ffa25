/* The context switch for x86-64; switch.h declares these functions.
 * A saved frame, from its lowest address: MXCSR, the x87 control word, r15, r14, r13, r12, rbx, rbp, return address. */

    .text

/* void weft__swap_stacks(void **save, void *load, _Atomic bool *in_use) */
    .globl weft__swap_stacks
    .hidden weft__swap_stacks
    .type weft__swap_stacks, @function
    .p2align 6
weft__swap_stacks:
    .cfi_startproc
    subq $56, %rsp
    .cfi_adjust_cfa_offset 56
    stmxcsr (%rsp)
    fnstcw 4(%rsp)
    movq %r15, 8(%rsp)
    movq %r14, 16(%rsp)
    movq %r13, 24(%rsp)
    movq %r12, 32(%rsp)
    movq %rbx, 40(%rsp)
    movq %rbp, 48(%rsp)
    .cfi_rel_offset r15, 8
    .cfi_rel_offset r14, 16
    .cfi_rel_offset r13, 24
    .cfi_rel_offset r12, 32
    .cfi_rel_offset rbx, 40
    .cfi_rel_offset rbp, 48
    movl (%rsp), %eax
    movzwl 4(%rsp), %ecx
    movq %rsp, (%rdi)
    movq %rsi, %rsp
    movb $0, (%rdx) /* a release, as every store is here; pairs with is_free() in sched/fiber.c */
    /* Loading the floating-point modes is slow, and they rarely differ. MXCSR's low bits are flags, not modes. */
    xorl (%rsp), %eax
    xorw 4(%rsp), %cx
    andl $0xffc0, %eax
    orl %ecx, %eax
    jnz 2f
1:  movq 8(%rsp), %r15
    movq 16(%rsp), %r14
    movq 24(%rsp), %r13
    movq 32(%rsp), %r12
    movq 40(%rsp), %rbx
    movq 48(%rsp), %rbp
    addq $56, %rsp
    .cfi_adjust_cfa_offset -56
    ret
    .cfi_adjust_cfa_offset 56
2:  ldmxcsr (%rsp)
    fldcw 4(%rsp)
    jmp 1b
    .cfi_endproc
    .size weft__swap_stacks, . - weft__swap_stacks

/* int weft__call_and_jump_back(void *a, void *b, void *c, int (*function)(void *, void *, void *)) */
    .globl weft__call_and_jump_back
    .hidden weft__call_and_jump_back
    .type weft__call_and_jump_back, @function
    .p2align 4
weft__call_and_jump_back:
    .cfi_startproc
    subq $8, %rsp
    .cfi_adjust_cfa_offset 8
    callq *%rcx
    .globl weft__jump_back
    .hidden weft__jump_back
weft__jump_back:
    addq $16, %rsp
    .cfi_adjust_cfa_offset -16
    notrack jmpq *-8(%rsp) /* in the red zone, so safe from signals; a return address is no landing pad for IBT */
    .cfi_endproc
    .size weft__call_and_jump_back, . - weft__call_and_jump_back

/* void *weft__first_frame(void *top, void (*entry)(void *), void *arg) */
    .globl weft__first_frame
    .hidden weft__first_frame
    .type weft__first_frame, @function
weft__first_frame:
    .cfi_startproc
    leaq -80(%rdi), %rax
    movl $0x1f80, (%rax)
    movl $0x037f, 4(%rax)
    movq %rdx, 32(%rax)
    movq %rsi, 40(%rax)
    movq $0, 48(%rax)
    leaq 1f(%rip), %rcx
    movq %rcx, 56(%rax)
    ret
    .cfi_endproc
    .size weft__first_frame, . - weft__first_frame

/* The outermost frame of every fiber: with no return address, backtraces end here. */
    .type weft__fiber_entry, @function
weft__fiber_entry:
    .cfi_startproc
    .cfi_undefined rip
    nop /* unwinders look up the byte before a return address */
1:  movq %r12, %rdi
    callq *%rbx
    ud2
    .cfi_endproc
    .size weft__fiber_entry, . - weft__fiber_entry

/* Fit for IBT: these functions are only called directly. Not for SHSTK: fibers have no shadow stacks, so the first
 * return after a switch would fault. Without that mark, the loader leaves shadow stacks off. */
    .section .note.gnu.property, "a"
    .p2align 3
    .long 4, 16, 5 /* the sizes of the name and of the property; NT_GNU_PROPERTY_TYPE_0 */
    .asciz "GNU"
    .long 0xc0000002, 4 /* GNU_PROPERTY_X86_FEATURE_1_AND */
    .long 1, 0 /* IBT */

    .section .note.GNU-stack, "", %progbits
