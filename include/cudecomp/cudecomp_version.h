/** @file
 *  The release of cuDecomp whose interface cudecomp.h offers. Penna's own version is in penna.h. */
#ifndef CUDECOMP_VERSION_H
#define CUDECOMP_VERSION_H

#define CUDECOMP_MAJOR 0
#define CUDECOMP_MINOR 7
#define CUDECOMP_PATCH 0

#endif
