/* Programs often include this without using it. Those that use it get an error at the call. */
#ifndef __CUDA_GL_INTEROP_H__
#define __CUDA_GL_INTEROP_H__

#include <GL/gl.h>

#include "cuda_runtime_api.h"

#define __SCALEPY_NO_GRAPHICS __attribute__((unavailable("scalepy has no graphics interoperation")))
cudaError_t cudaGraphicsGLRegisterBuffer(struct cudaGraphicsResource **, GLuint,
                                         unsigned) __SCALEPY_NO_GRAPHICS;
cudaError_t cudaGraphicsGLRegisterImage(struct cudaGraphicsResource **, GLuint, GLenum,
                                        unsigned) __SCALEPY_NO_GRAPHICS;
#undef __SCALEPY_NO_GRAPHICS

#endif
