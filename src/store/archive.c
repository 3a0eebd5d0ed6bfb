#include "store/archive.h"

#include "fabric/discovery.h"

struct series {
	uint64_t key;
	unsigned served;
	GPtrArray *readings;
};

struct archive {
	struct fact_source source;
	struct fabric *fabric;
	GHashTable *series;
};

static uint64_t series_key(uint16_t lid, uint16_t attribute, uint8_t port)
{
	return (uint64_t)attribute << 32 | (uint32_t)lid << 8 | port;
}

static void series_free(void *data)
{
	struct series *series = data;

	g_ptr_array_unref(series->readings);
	g_free(series);
}

struct reading *archive_add_reading(struct archive *archive, uint16_t lid, uint16_t attribute,
				    uint8_t port)
{
	uint64_t key = series_key(lid, attribute, port);
	struct series *series = g_hash_table_lookup(archive->series, &key);

	if (!series) {
		series = g_new0(struct series, 1);
		series->key = key;
		series->readings = g_ptr_array_new_with_free_func(g_free);
		g_hash_table_add(archive->series, series);
	}

	struct reading *reading = g_new(struct reading, 1);

	g_ptr_array_add(series->readings, reading);
	*reading = (struct reading){.lid = lid, .attribute = attribute};
	mad_set_field(reading->data, 0, IB_PC_PORT_SELECT_F, port);
	return reading;
}

static void serve_reading(const struct archive *archive, struct reading *reading)
{
	uint64_t key = series_key(reading->lid, reading->attribute,
				  field32(reading->data, IB_PC_PORT_SELECT_F));
	struct series *series = g_hash_table_lookup(archive->series, &key);

	if (!series)
		return;

	/* Whoever wants only one sample gets the later. */
	unsigned index =
		archive->fabric->interval_us ? series->served++ : series->readings->len - 1;

	if (index < series->readings->len)
		*reading = *(struct reading *)series->readings->pdata[index];
}

static void ask(struct fact_source *source, const struct question *question)
{
	*question->fact = FACT_ABSENT;
	if (question->subject == SUBJECT_READING)
		serve_reading((struct archive *)source, (struct reading *)question->fact);
}

static void archive_free(struct fact_source *source)
{
	g_hash_table_unref(((struct archive *)source)->series);
	g_free(source);
}

struct archive *archive_attach(struct fabric *fabric)
{
	struct archive *archive = g_new(struct archive, 1);

	*archive = (struct archive){
		.source = {ask, .free = archive_free},
		.fabric = fabric,
		.series = g_hash_table_new_full(g_int64_hash, g_int64_equal, series_free, NULL),
	};
	fabric->source = &archive->source;
	fabric->is_stored = true;
	return archive;
}

void archive_seal(struct archive *archive)
{
	archive->fabric->topology_fact = archive->fabric->descriptions_fact = FACT_KNOWN;
	conclude_discovery(archive->fabric);
}
