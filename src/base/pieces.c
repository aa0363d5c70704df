#include "base/pieces.h"

int pieces_read(const struct pieces *pieces, uint64_t offset, struct span *piece,
		struct cause *cause)
{
	if (pieces->mapping && pieces->size > PIECE_SIZE)
		mapping_forget(pieces->mapping);
	if (pieces->read)
		return pieces->read(pieces->data, offset, piece, cause);
	*piece = span_slice(pieces_span(pieces), (size_t)offset,
			    (size_t)MIN(offset + PIECE_SIZE, pieces->size));
	return 0;
}

int pieces_each(const struct pieces *pieces, span_sink *take, void *data, struct cause *cause)
{
	for (uint64_t offset = 0; offset < pieces->size; offset += PIECE_SIZE) {
		struct span piece;
		int r = pieces_read(pieces, offset, &piece, cause);

		if (r < 0)
			return r;
		take(data, piece);
	}
	return 0;
}

void mapping_each(const struct mapping *mapping, span_sink *take, void *data)
{
	const struct pieces pieces = pieces_mapped(mapping);

	pieces_each(&pieces, take, data, NULL);
}

int pieces_append(const struct pieces *pieces, uint64_t offset, uint64_t size, struct buffer *out,
		  struct cause *cause)
{
	if (offset > pieces->size || size > pieces->size - offset)
		return cause_errno(cause, -ENODATA);
	for (uint64_t end = offset + size; offset < end;) {
		size_t start = offset % PIECE_SIZE;
		struct span piece;
		int r = pieces_read(pieces, offset - start, &piece, cause);

		if (r < 0)
			return r;
		piece = span_slice(piece, start, (size_t)MIN(piece.size, start + (end - offset)));
		buffer_append(out, piece);
		offset += piece.size;
	}
	return buffer_status(out);
}

int pieces_compare(const struct pieces *a, const struct pieces *b, bool *equal, struct cause *cause)
{
	*equal = a->size == b->size;
	for (uint64_t offset = 0; *equal && offset < a->size; offset += PIECE_SIZE) {
		struct span left, right;
		int r = pieces_read(a, offset, &left, cause);

		if (r < 0)
			return r;
		r = pieces_read(b, offset, &right, cause);
		if (r < 0)
			return r;
		*equal = span_equal(left, right);
	}
	return 0;
}
