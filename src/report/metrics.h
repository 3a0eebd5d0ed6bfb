/* A frame in Prometheus's text format, written piece by piece, since it may be 100 MB. */
#pragma once

#include "report/traffic_words.h"

/* The labels of a census's ports and nodes, shared by all that write its frames. */
struct metric_labels;

struct metrics_writer {
	const struct frame *frame;
	struct metric_labels *labels;
	unsigned family, item;
};

/*
 * "labels" holds those of the last census; it starts as NULL, and is released at the end. A file
 * cannot tell the sample's age, which grows after it is written.
 */
void metrics_writer_init(struct metrics_writer *writer, const struct frame *frame,
			 struct metric_labels **labels, bool tells_age);
void metrics_writer_clear(struct metrics_writer *writer);
void metric_labels_release(struct metric_labels *labels);

/* Appends whole lines until the text has that length. Returns whether there are more. */
bool metrics_write(struct metrics_writer *writer, size_t length, GString *to);
