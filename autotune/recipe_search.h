/* A greedy search over the bits of an operation's recipe, once it has a backend. It treats all bits alike. */
#ifndef AUTOTUNE_RECIPE_SEARCH_H
#define AUTOTUNE_RECIPE_SEARCH_H

#include "autotune/candidate.h"

/** Flips each effective bit of @p winner's recipe in turn, and keeps each flip that is faster. A call may
 * take at @p most so many seconds if the grid is to win. */
void tune_recipe(struct searcher *searcher, struct candidate *winner, double most);

#endif
