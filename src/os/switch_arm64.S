/* The context switch for arm64; switch.h declares these functions.
 * A saved frame, from its lowest address: x19 to x30, d8 to d15, FPCR, padding. */

/* Spelled as hints, which every assembler knows and older CPUs ignore. */
#define BTI_C hint 34
#define PACIASP hint 25 /* a landing pad too */
#define AUTIASP hint 29
#define PACIA1716 hint 8

    .text

/* void weft__swap_stacks(void **save, void *load, _Atomic bool *in_use) */
    .globl weft__swap_stacks
    .hidden weft__swap_stacks
    .type weft__swap_stacks, %function
    .p2align 6
weft__swap_stacks:
    .cfi_startproc
    PACIASP
    .cfi_negate_ra_state
    sub sp, sp, #176
    .cfi_adjust_cfa_offset 176
    stp x19, x20, [sp, #0]
    stp x21, x22, [sp, #16]
    stp x23, x24, [sp, #32]
    stp x25, x26, [sp, #48]
    stp x27, x28, [sp, #64]
    stp x29, x30, [sp, #80]
    .cfi_rel_offset x29, 80
    .cfi_rel_offset x30, 88
    stp d8, d9, [sp, #96]
    stp d10, d11, [sp, #112]
    stp d12, d13, [sp, #128]
    stp d14, d15, [sp, #144]
    mrs x9, fpcr
    str x9, [sp, #160]
    mov x10, sp
    str x10, [x0]
    mov sp, x1
    stlrb wzr, [x2] /* a release; pairs with is_free() in sched/fiber.c */
    /* Loading the floating-point modes is slow, and they rarely differ. */
    ldr x10, [sp, #160]
    cmp x9, x10
    b.eq 1f
    msr fpcr, x10
1:  ldp x19, x20, [sp, #0]
    ldp x21, x22, [sp, #16]
    ldp x23, x24, [sp, #32]
    ldp x25, x26, [sp, #48]
    ldp x27, x28, [sp, #64]
    ldp x29, x30, [sp, #80]
    ldp d8, d9, [sp, #96]
    ldp d10, d11, [sp, #112]
    ldp d12, d13, [sp, #128]
    ldp d14, d15, [sp, #144]
    add sp, sp, #176
    .cfi_adjust_cfa_offset -176
    .cfi_restore x29
    .cfi_restore x30
    AUTIASP
    .cfi_negate_ra_state
    ret
    .cfi_endproc
    .size weft__swap_stacks, . - weft__swap_stacks

/* void *weft__first_frame(void *top, void (*entry)(void *), void *arg) */
    .globl weft__first_frame
    .hidden weft__first_frame
    .type weft__first_frame, %function
weft__first_frame:
    .cfi_startproc
    BTI_C
    adr x17, 1f
    mov x16, x0
    PACIA1716 /* signed for the stack pointer that the switch will return with */
    sub x0, x0, #176
    stp x1, x2, [x0, #0]
    stp xzr, x17, [x0, #80]
    str xzr, [x0, #160]
    ret
    .cfi_endproc
    .size weft__first_frame, . - weft__first_frame

/* The outermost frame of every fiber: with no return address, backtraces end here. */
    .type weft__fiber_entry, %function
weft__fiber_entry:
    .cfi_startproc
    .cfi_undefined x30
    nop /* unwinders look up the instruction before a return address */
1:  mov x0, x20
    blr x19
    brk #0
    .cfi_endproc
    .size weft__fiber_entry, . - weft__fiber_entry

/* Fit for BTI and PAC. Not for GCS, since fibers have no shadow stacks. */
    .section .note.gnu.property, "a"
    .p2align 3
    .long 4, 16, 5 /* the sizes of the name and of the property; NT_GNU_PROPERTY_TYPE_0 */
    .asciz "GNU"
    .long 0xc0000000, 4 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND */
    .long 3, 0 /* BTI and PAC */

    .section .note.GNU-stack, "", %progbits
