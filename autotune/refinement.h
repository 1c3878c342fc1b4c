/* The search among an operation's recipes, once it has a backend. What their bits mean is not known here. */
#ifndef AUTOTUNE_REFINEMENT_H
#define AUTOTUNE_REFINEMENT_H

#include "autotune/candidate.h"

/** Flips each live bit of the recipe of @p winner in turn, and replaces that whenever it is beaten.
 *  A call may take at @p most so long if the grid is to win. */
void refine_recipe(struct searcher *searcher, struct candidate *winner, double most);

#endif
