/* A transport that takes every liberty that pgas/transports/net_transport.h leaves it. The linker puts it in
 * front of the real one of each context that is made while TEST_TRANSPORT is "unordered". With "broken" it
 * goes further, and lets signals pass the puts before them. */
#pragma once

/** How many operations have passed an earlier one on their lane. */
long reordered_operations();
