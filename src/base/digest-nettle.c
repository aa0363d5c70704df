/* Apart from the other digests, so that the agent need not load nettle. */
#include <nettle/base16.h>
#include <nettle/md5.h>

#include "base/digest.h"

static void md5_add(void *state, struct span bytes)
{
	md5_update(state, bytes.size, bytes.data);
}

struct md5 md5_of(struct pieces bytes)
{
	struct md5_ctx state;
	struct md5 md5;

	md5_init(&state);
	pieces_each(&bytes, md5_add, &state, NULL);
	md5_digest(&state, sizeof(md5.bytes), md5.bytes);
	return md5;
}

void hex_encode(struct span bytes, char *text)
{
	base16_encode_update(text, bytes.size, bytes.data);
	text[BASE16_ENCODE_LENGTH(bytes.size)] = '\0';
}
