/* A snapshot is the transcript of all that a fabric learnt, so that loading it is a replay. */
#pragma once

#include "fabric/answers.h"
#include "store/archive.h"

/* Make its witness the fabric's before that learns anything. */
struct transcript {
	struct witness witness;
	GString *bytes;
};

void transcript_init(struct transcript *transcript);
void transcript_clear(struct transcript *transcript);

/* Ends the transcript, and writes it atomically. */
bool snapshot_save(struct transcript *transcript, const struct fabric *fabric, const char *path,
		   GError **error);

/* Into an empty fabric. */
bool snapshot_load(struct fabric *fabric, struct archive *archive, const char *path,
		   GError **error);
