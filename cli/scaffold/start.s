# All that a program needs of its machine: a start, `putchar` and `exit`. Here they are Linux's system calls.
	.text
	.globl _start, putchar, exit

_start:
	lw a0, 0(sp)		# argc
	addi a1, sp, 4		# argv
	call main
exit:
	li a7, 93		# exit(status)
	ecall

putchar:
	addi sp, sp, -16
	sb a0, 0(sp)
	li a0, 1		# write(1, sp, 1)
	mv a1, sp
	li a2, 1
	li a7, 64
	ecall
	lbu a0, 0(sp)
	addi sp, sp, 16
	ret

	.section .note.GNU-stack,"",%progbits
