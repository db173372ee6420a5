#include "mpi/letter.h"

#include <string.h>

#define BYTES_BEFORE_HEAD offsetof(struct wp_letter, head)

static size_t priority_bytes(const struct wp_letter_head *head)
{
	return head->mixed ? head->count * sizeof(int64_t) : 0;
}

static size_t length_of(const struct wp_letter_head *head, size_t item_size)
{
	return sizeof *head + priority_bytes(head) + (head->count * item_size + 7) / 8 * 8;
}

static bool are_mixed(const int64_t *priorities, size_t count)
{
	return memcmp(priorities, priorities + 1, (count - 1) * sizeof *priorities) != 0;
}

static struct wp_letter *write_part(const struct wpool_bridge_facts *list,
				    const struct wpool_batch *batch, size_t from, size_t count)
{
	const int64_t *priorities = batch->priorities ? batch->priorities + from : NULL;
	bool mixed = priorities && are_mixed(priorities, count);
	struct wp_letter_head head = {priorities ? *priorities : batch->priority, batch->owner,
				      (uint16_t)count, mixed};
	size_t bytes = length_of(&head, list->item_size);
	struct wp_letter *letter = wp_allocate(list->memory, BYTES_BEFORE_HEAD + bytes);
	if (!letter)
		return NULL;
	*letter = (struct wp_letter){.bytes = bytes, .head = head};
	char *body = (char *)(letter + 1);
	memset(body + bytes - sizeof head - 8, 0, 8);
	if (mixed)
		memcpy(body, priorities, priority_bytes(&head));
	memcpy(body + priority_bytes(&head), (const char *)batch->items + from * list->item_size,
	       count * list->item_size);
	return letter;
}

bool wp_letters_write(struct wp_letters *letters, const struct wpool_bridge_facts *list,
		      const struct wpool_batch *batch)
{
	size_t most = (WP_MOST_LETTER_BYTES - sizeof(struct wp_letter_head)) /
		      (list->item_size + sizeof(int64_t));
	struct wp_letters written = {0};
	for (size_t from = 0; from < batch->count; from += most) {
		size_t left = batch->count - from;
		struct wp_letter *letter = write_part(list, batch, from, left < most ? left : most);
		if (!letter) {
			wp_letters_free(&written, list->memory);
			return false;
		}
		wp_letters_put(&written, letter);
	}
	wp_letters_move(letters, &written);
	return true;
}

size_t wp_letter_read(const struct wp_letter_head *head, size_t item_size,
		      struct wpool_batch *batch)
{
	const char *body = (const char *)(head + 1);
	*batch = (struct wpool_batch){body + priority_bytes(head), head->count,
				      head->mixed ? (const int64_t *)body : NULL, head->priority,
				      head->owner};
	return length_of(head, item_size);
}

void wp_letters_put(struct wp_letters *letters, struct wp_letter *letter)
{
	letter->next = NULL;
	wp_letters_move(letters, &(struct wp_letters){letter, letter, 1, letter->bytes});
}

void wp_letters_move(struct wp_letters *to, struct wp_letters *from)
{
	if (!from->first)
		return;
	*(to->first ? &to->last->next : &to->first) = from->first;
	to->last = from->last;
	to->count += from->count;
	to->bytes += from->bytes;
	*from = (struct wp_letters){0};
}

struct wp_letter *wp_letters_take(struct wp_letters *letters)
{
	struct wp_letter *letter = letters->first;
	if (!letter)
		return NULL;
	letters->first = letter->next;
	letters->count--;
	letters->bytes -= letter->bytes;
	return letter;
}

void wp_letter_free(struct wp_letter *letter, const struct wp_memory *memory)
{
	wp_release(memory, letter, BYTES_BEFORE_HEAD + letter->bytes);
}

void wp_letters_free(struct wp_letters *letters, const struct wp_memory *memory)
{
	for (struct wp_letter *letter; (letter = wp_letters_take(letters));)
		wp_letter_free(letter, memory);
}
