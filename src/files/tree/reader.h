/* What the parts of the tree reader share. */
#ifndef TW_FILES_TREE_READER_H
#define TW_FILES_TREE_READER_H

#include "files/loader/lookup.h"
#include "files/tree/xml.h"

#include <tinderwild/tree_files.h>

typedef struct tw__tree_reader {
    tw_loader* loader;
    tw_tree_builder* builder;
    uint32_t flags;
    uint32_t depth;      /* of includes */
    tw__lookup files;    /* path to its tw__included */
    tw__buffer nodes;    /* the elements whose types are to be declared if they are unknown */
    tw__lookup inferred; /* the types that were declared so */
} tw__tree_reader;

/* Reads a file and its includes into a builder, inside the loader's begin and end. */
bool tw__tree_read(tw_tree_builder* builder, tw_loader* loader, const tw__location* from, const char* path,
                   uint32_t flags);

/* Reports a builder's failure at a place, and says whether the call went well. */
bool tw__builder_did(const tw__tree_reader* reader, tw__location place, tw_result result);

/* The TW_NODE_* of a tag such as "Action", or UINT32_MAX. */
uint32_t tw__kind_of_tag(const char* tag);

/* A node's type, from its tag or the ID of the explicit form. Null if that is missing. */
const char* tw__type_of_element(const tw__xml_element* element);

void tw__read_model(const tw__tree_reader* reader, const tw__xml_element* model);

/* Declares the element's type, or ports of it, if the builder does not know them. */
void tw__declare_as_used(tw__tree_reader* reader, const tw__xml_element* element);

#endif
