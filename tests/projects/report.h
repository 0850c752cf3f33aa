void report(const float *values, int count);
