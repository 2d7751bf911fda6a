#pragma once

void push(double value);
/* An empty stack gives zero. */
double pop(void);
