# Prints an ABI with each sized struct cut back to its size in a baseline. A sized struct is one whose
# first field is `size`. Usage: awk -f drop_growth.awk BASELINE ABI

BEGIN { FS = "'" }

/<class-decl .* size-in-bits=/ { struct = $2; bits = $4 + 0 }
/<data-member / { offset = $4 + 0 }

NR == FNR {
	if (/<var-decl name='size'/ && offset == 0)
		old_bits[struct] = bits
	next
}

/<class-decl .* size-in-bits=/ {
	grown = struct in old_bits && bits > old_bits[struct]
	if (grown)
		sub(/size-in-bits='[0-9]+'/, "size-in-bits='" old_bits[struct] "'")
}
/<\/class-decl>/ { grown = 0 }
!(grown && offset >= old_bits[struct] && !/<class-decl /)
