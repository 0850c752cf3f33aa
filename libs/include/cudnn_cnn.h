/* cudnn.h has all of cuDNN. */
#include "cudnn.h"
