/* cuDNN's functions on tensors and images. */
#ifndef __SCALEPY_API_DNN_LAYERS_H__
#define __SCALEPY_API_DNN_LAYERS_H__

__SCALEPY_BEGIN_C

/* The library */
cudnnStatus_t cudnnAdvVersionCheck(void);
cudnnStatus_t cudnnCnnVersionCheck(void);
cudnnStatus_t cudnnCreate(cudnnHandle_t *handle);
cudnnStatus_t cudnnDestroy(cudnnHandle_t handle);
cudnnStatus_t cudnnGetCallback(unsigned *mask, void **context, cudnnCallback_t *callback);
size_t cudnnGetCudartVersion(void);
const char *cudnnGetErrorString(cudnnStatus_t status);
void cudnnGetLastErrorString(char *message, size_t most_size);
size_t cudnnGetMaxDeviceVersion(void);
cudnnStatus_t cudnnGetProperty(libraryPropertyType type, int *value);
cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t *stream);
size_t cudnnGetVersion(void);
cudnnStatus_t cudnnGraphVersionCheck(void);
cudnnStatus_t cudnnOpsVersionCheck(void);
cudnnStatus_t cudnnQueryRuntimeError(cudnnHandle_t handle, cudnnStatus_t *status, cudnnErrQueryMode_t mode,
                                     cudnnRuntimeTag_t *tag);
cudnnStatus_t cudnnSetCallback(unsigned mask, void *context, cudnnCallback_t callback);
cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream);

/* Tensors */
cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t a_shape,
                             const void *a, const void *beta, cudnnTensorDescriptor_t c_shape, void *c);
cudnnStatus_t cudnnCreateOpTensorDescriptor(cudnnOpTensorDescriptor_t *operation_tensor);
cudnnStatus_t cudnnCreateReduceTensorDescriptor(cudnnReduceTensorDescriptor_t *reduce_tensor);
cudnnStatus_t cudnnCreateTensorDescriptor(cudnnTensorDescriptor_t *tensor_shape);
cudnnStatus_t cudnnCreateTensorTransformDescriptor(cudnnTensorTransformDescriptor_t *transform);
cudnnStatus_t cudnnDestroyOpTensorDescriptor(cudnnOpTensorDescriptor_t operation_tensor);
cudnnStatus_t cudnnDestroyReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduce_tensor);
cudnnStatus_t cudnnDestroyTensorDescriptor(cudnnTensorDescriptor_t tensor_shape);
cudnnStatus_t cudnnDestroyTensorTransformDescriptor(cudnnTensorTransformDescriptor_t transform);
cudnnStatus_t cudnnGetOpTensorDescriptor(cudnnOpTensorDescriptor_t operation_tensor,
                                         cudnnOpTensorOp_t *operation_tensor_operation,
                                         cudnnDataType_t *operation_tensor_arithmetic_type,
                                         cudnnNanPropagation_t *operation_tensor_nan);
cudnnStatus_t cudnnGetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduce_tensor,
                                             cudnnReduceTensorOp_t *reduce_tensor_operation,
                                             cudnnDataType_t *reduce_tensor_arithmetic_type,
                                             cudnnNanPropagation_t *reduce_tensor_nan,
                                             cudnnReduceTensorIndices_t *reduce_tensor_indices,
                                             cudnnIndicesType_t *reduce_tensor_indices_type);
cudnnStatus_t cudnnGetReductionIndicesSize(cudnnHandle_t handle, cudnnReduceTensorDescriptor_t reduce_tensor,
                                           cudnnTensorDescriptor_t a_shape, cudnnTensorDescriptor_t c_shape,
                                           size_t *bytes);
cudnnStatus_t cudnnGetReductionWorkspaceSize(cudnnHandle_t handle,
                                             cudnnReduceTensorDescriptor_t reduce_tensor,
                                             cudnnTensorDescriptor_t a_shape, cudnnTensorDescriptor_t c_shape,
                                             size_t *bytes);
cudnnStatus_t cudnnGetTensor4dDescriptor(cudnnTensorDescriptor_t tensor_shape, cudnnDataType_t *type,
                                         int *images, int *c, int *h, int *w, int *n_stride, int *c_stride,
                                         int *h_stride, int *w_stride);
cudnnStatus_t cudnnGetTensorNdDescriptor(cudnnTensorDescriptor_t tensor_shape, int room,
                                         cudnnDataType_t *type, int *rank, int *sizes, int *strides);
cudnnStatus_t cudnnGetTensorSizeInBytes(cudnnTensorDescriptor_t tensor_shape, size_t *size);
cudnnStatus_t cudnnGetTensorTransformDescriptor(cudnnTensorTransformDescriptor_t transform, uint32_t room,
                                                cudnnTensorFormat_t *target_format, int32_t *pad_before,
                                                int32_t *pad_after, uint32_t *fold,
                                                cudnnFoldingDirection_t *direction);
cudnnStatus_t cudnnInitTransformDest(cudnnTensorTransformDescriptor_t transform,
                                     cudnnTensorDescriptor_t source_shape,
                                     cudnnTensorDescriptor_t target_shape, size_t *target_bytes);
cudnnStatus_t cudnnOpTensor(cudnnHandle_t handle, cudnnOpTensorDescriptor_t operation_tensor,
                            const void *alpha1, cudnnTensorDescriptor_t a_shape, const void *a,
                            const void *alpha2, cudnnTensorDescriptor_t b_shape, const void *b,
                            const void *beta, cudnnTensorDescriptor_t c_shape, void *c);
cudnnStatus_t cudnnReduceTensor(cudnnHandle_t handle, cudnnReduceTensorDescriptor_t reduce_tensor,
                                void *indices, size_t indices_bytes, void *work, size_t work_bytes,
                                const void *alpha, cudnnTensorDescriptor_t a_shape, const void *a,
                                const void *beta, cudnnTensorDescriptor_t c_shape, void *c);
cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t y_shape, void *y,
                               const void *alpha);
cudnnStatus_t cudnnSetOpTensorDescriptor(cudnnOpTensorDescriptor_t operation_tensor,
                                         cudnnOpTensorOp_t operation_tensor_operation,
                                         cudnnDataType_t operation_tensor_arithmetic_type,
                                         cudnnNanPropagation_t operation_tensor_nan);
cudnnStatus_t cudnnSetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduce_tensor,
                                             cudnnReduceTensorOp_t reduce_tensor_operation,
                                             cudnnDataType_t reduce_tensor_arithmetic_type,
                                             cudnnNanPropagation_t reduce_tensor_nan,
                                             cudnnReduceTensorIndices_t reduce_tensor_indices,
                                             cudnnIndicesType_t reduce_tensor_indices_type);
cudnnStatus_t cudnnSetTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t y_shape, void *y,
                             const void *value);
cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t tensor_shape, cudnnTensorFormat_t format,
                                         cudnnDataType_t type, int images, int c, int h, int w);
cudnnStatus_t cudnnSetTensor4dDescriptorEx(cudnnTensorDescriptor_t tensor_shape, cudnnDataType_t type,
                                           int images, int c, int h, int w, int n_stride, int c_stride,
                                           int h_stride, int w_stride);
cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t tensor_shape, cudnnDataType_t type, int rank,
                                         const int *sizes, const int *strides);
cudnnStatus_t cudnnSetTensorNdDescriptorEx(cudnnTensorDescriptor_t tensor_shape, cudnnTensorFormat_t format,
                                           cudnnDataType_t type, int rank, const int *sizes);
cudnnStatus_t cudnnSetTensorTransformDescriptor(cudnnTensorTransformDescriptor_t transform, uint32_t rank,
                                                cudnnTensorFormat_t target_format, const int32_t *pad_before,
                                                const int32_t *pad_after, const uint32_t *fold,
                                                cudnnFoldingDirection_t direction);
cudnnStatus_t cudnnTransformTensor(cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t x_shape,
                                   const void *x, const void *beta, cudnnTensorDescriptor_t y_shape, void *y);
cudnnStatus_t cudnnTransformTensorEx(cudnnHandle_t handle, cudnnTensorTransformDescriptor_t transform,
                                     const void *alpha, cudnnTensorDescriptor_t source_shape,
                                     const void *source, const void *beta,
                                     cudnnTensorDescriptor_t target_shape, void *target);

/* Other layers */
cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                      const void *alpha, cudnnTensorDescriptor_t y_shape, const void *y,
                                      cudnnTensorDescriptor_t dy_shape, const void *dy,
                                      cudnnTensorDescriptor_t x_shape, const void *x, const void *beta,
                                      cudnnTensorDescriptor_t dx_shape, void *dx);
cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                     const void *alpha, cudnnTensorDescriptor_t x_shape, const void *x,
                                     const void *beta, cudnnTensorDescriptor_t y_shape, void *y);
cudnnStatus_t cudnnCreateActivationDescriptor(cudnnActivationDescriptor_t *activation);
cudnnStatus_t cudnnCreateDropoutDescriptor(cudnnDropoutDescriptor_t *dropout);
cudnnStatus_t cudnnCreatePoolingDescriptor(cudnnPoolingDescriptor_t *pooling);
cudnnStatus_t cudnnCreateSpatialTransformerDescriptor(cudnnSpatialTransformerDescriptor_t *transformer);
cudnnStatus_t cudnnDestroyActivationDescriptor(cudnnActivationDescriptor_t activation);
cudnnStatus_t cudnnDestroyDropoutDescriptor(cudnnDropoutDescriptor_t dropout);
cudnnStatus_t cudnnDestroyPoolingDescriptor(cudnnPoolingDescriptor_t pooling);
cudnnStatus_t cudnnDestroySpatialTransformerDescriptor(cudnnSpatialTransformerDescriptor_t transformer);
cudnnStatus_t cudnnDropoutBackward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                   cudnnTensorDescriptor_t dy_shape, const void *dy,
                                   cudnnTensorDescriptor_t dx_shape, void *dx, void *reserve,
                                   size_t reserve_bytes);
cudnnStatus_t cudnnDropoutForward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                  cudnnTensorDescriptor_t x_shape, const void *x,
                                  cudnnTensorDescriptor_t y_shape, void *y, void *reserve,
                                  size_t reserve_bytes);
cudnnStatus_t cudnnDropoutGetReserveSpaceSize(cudnnTensorDescriptor_t x_shape, size_t *bytes);
cudnnStatus_t cudnnDropoutGetStatesSize(cudnnHandle_t handle, size_t *bytes);
cudnnStatus_t cudnnGetActivationDescriptor(cudnnActivationDescriptor_t activation,
                                           cudnnActivationMode_t *mode, cudnnNanPropagation_t *relu_nan,
                                           double *coefficient);
cudnnStatus_t cudnnGetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activation,
                                                    double *swish_beta);
cudnnStatus_t cudnnGetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                        float *probability, void **states, unsigned long long *seed);
cudnnStatus_t cudnnGetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t *mode,
                                          cudnnNanPropagation_t *maxpooling_nan, int *window_height,
                                          int *window_width, int *vertical_padding, int *horizontal_padding,
                                          int *vertical_stride, int *horizontal_stride);
cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t pooling,
                                                cudnnTensorDescriptor_t input_tensor_shape, int *images,
                                                int *c, int *h, int *w);
cudnnStatus_t cudnnGetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, int room,
                                          cudnnPoolingMode_t *mode, cudnnNanPropagation_t *maxpooling_nan,
                                          int *rank, int *window_sizes, int *padding, int *strides);
cudnnStatus_t cudnnGetPoolingNdForwardOutputDim(cudnnPoolingDescriptor_t pooling,
                                                cudnnTensorDescriptor_t input_tensor_shape, int rank,
                                                int *output_tensor_sizes);
cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling, const void *alpha,
                                   cudnnTensorDescriptor_t y_shape, const void *y,
                                   cudnnTensorDescriptor_t dy_shape, const void *dy,
                                   cudnnTensorDescriptor_t x_shape, const void *x, const void *beta,
                                   cudnnTensorDescriptor_t dx_shape, void *dx);
cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling, const void *alpha,
                                  cudnnTensorDescriptor_t x_shape, const void *x, const void *beta,
                                  cudnnTensorDescriptor_t y_shape, void *y);
cudnnStatus_t cudnnRestoreDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                            float probability, void *states, size_t state_bytes,
                                            unsigned long long seed);
cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t activation, cudnnActivationMode_t mode,
                                           cudnnNanPropagation_t relu_nan, double coefficient);
cudnnStatus_t cudnnSetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activation,
                                                    double swish_beta);
cudnnStatus_t cudnnSetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                        float probability, void *states, size_t state_bytes,
                                        unsigned long long seed);
cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t maxpooling_nan, int window_height,
                                          int window_width, int vertical_padding, int horizontal_padding,
                                          int vertical_stride, int horizontal_stride);
cudnnStatus_t cudnnSetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t maxpooling_nan, int rank,
                                          const int *window_sizes, const int *padding, const int *strides);
cudnnStatus_t cudnnSetSpatialTransformerNdDescriptor(cudnnSpatialTransformerDescriptor_t transformer,
                                                     cudnnSamplerType_t sampler_type, cudnnDataType_t type,
                                                     int rank, const int *sizes);
cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                   cudnnSoftmaxMode_t mode, const void *alpha,
                                   cudnnTensorDescriptor_t y_shape, const void *y,
                                   cudnnTensorDescriptor_t dy_shape, const void *dy, const void *beta,
                                   cudnnTensorDescriptor_t dx_shape, void *dx);
cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                  cudnnSoftmaxMode_t mode, const void *alpha, cudnnTensorDescriptor_t x_shape,
                                  const void *x, const void *beta, cudnnTensorDescriptor_t y_shape, void *y);
cudnnStatus_t cudnnSpatialTfGridGeneratorBackward(cudnnHandle_t handle,
                                                  cudnnSpatialTransformerDescriptor_t transformer,
                                                  const void *dgrid, void *dtheta);
cudnnStatus_t cudnnSpatialTfGridGeneratorForward(cudnnHandle_t handle,
                                                 cudnnSpatialTransformerDescriptor_t transformer,
                                                 const void *theta, void *grid);
cudnnStatus_t cudnnSpatialTfSamplerBackward(cudnnHandle_t handle,
                                            cudnnSpatialTransformerDescriptor_t transformer,
                                            const void *alpha, cudnnTensorDescriptor_t x_shape, const void *x,
                                            const void *beta, cudnnTensorDescriptor_t dx_shape, void *dx,
                                            const void *alpha_dgrid, cudnnTensorDescriptor_t dy_shape,
                                            const void *dy, const void *grid, const void *beta_dgrid,
                                            void *dgrid);
cudnnStatus_t cudnnSpatialTfSamplerForward(cudnnHandle_t handle,
                                           cudnnSpatialTransformerDescriptor_t transformer, const void *alpha,
                                           cudnnTensorDescriptor_t x_shape, const void *x, const void *grid,
                                           const void *beta, cudnnTensorDescriptor_t y_shape, void *y);

/* Normalisation */
cudnnStatus_t cudnnBatchNormalizationBackward(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha_gradient, const void *beta_gradient,
    const void *alpha_parameter_gradient, const void *beta_parameter_gradient,
    cudnnTensorDescriptor_t x_shape, const void *x, cudnnTensorDescriptor_t dy_shape, const void *dy,
    cudnnTensorDescriptor_t dx_shape, void *dx, cudnnTensorDescriptor_t d_scale_bias_shape, const void *scale,
    void *d_scale, void *d_bias, double epsilon, const void *saved_mean, const void *saved_inverse_variance);
cudnnStatus_t cudnnBatchNormalizationBackwardEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t operations,
    const void *alpha_gradient, const void *beta_gradient, const void *alpha_parameter_gradient,
    const void *beta_parameter_gradient, cudnnTensorDescriptor_t x_shape, const void *x,
    cudnnTensorDescriptor_t y_shape, const void *y, cudnnTensorDescriptor_t dy_shape, const void *dy,
    cudnnTensorDescriptor_t dz_shape, void *dz, cudnnTensorDescriptor_t dx_shape, void *dx,
    cudnnTensorDescriptor_t d_scale_bias_shape, const void *scale, const void *bias, void *d_scale,
    void *d_bias, double epsilon, const void *saved_mean, const void *saved_inverse_variance,
    cudnnActivationDescriptor_t activation, void *work, size_t work_bytes, void *reserve,
    size_t reserve_bytes);
cudnnStatus_t cudnnBatchNormalizationForwardInference(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha, const void *beta,
    cudnnTensorDescriptor_t x_shape, const void *x, cudnnTensorDescriptor_t y_shape, void *y,
    cudnnTensorDescriptor_t scale_bias_mean_variance_shape, const void *scale, const void *bias,
    const void *estimated_mean, const void *estimated_variance, double epsilon);
cudnnStatus_t cudnnBatchNormalizationForwardTraining(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha, const void *beta,
    cudnnTensorDescriptor_t x_shape, const void *x, cudnnTensorDescriptor_t y_shape, void *y,
    cudnnTensorDescriptor_t scale_bias_mean_variance_shape, const void *scale, const void *bias,
    double momentum, void *running_mean, void *running_variance, double epsilon, void *save_mean,
    void *save_inverse_variance);
cudnnStatus_t cudnnBatchNormalizationForwardTrainingEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t operations, const void *alpha,
    const void *beta, cudnnTensorDescriptor_t x_shape, const void *x, cudnnTensorDescriptor_t z_shape,
    const void *z, cudnnTensorDescriptor_t y_shape, void *y,
    cudnnTensorDescriptor_t scale_bias_mean_variance_shape, const void *scale, const void *bias,
    double momentum, void *running_mean, void *running_variance, double epsilon, void *save_mean,
    void *save_inverse_variance, cudnnActivationDescriptor_t activation, void *work, size_t work_bytes,
    void *reserve, size_t reserve_bytes);
cudnnStatus_t cudnnCreateLRNDescriptor(cudnnLRNDescriptor_t *norm);
cudnnStatus_t cudnnDeriveBNTensorDescriptor(cudnnTensorDescriptor_t derived_shape,
                                            cudnnTensorDescriptor_t x_shape, cudnnBatchNormMode_t mode);
cudnnStatus_t cudnnDeriveNormTensorDescriptor(cudnnTensorDescriptor_t derived_norm_scale_bias_shape,
                                              cudnnTensorDescriptor_t derived_norm_mean_variance_shape,
                                              cudnnTensorDescriptor_t x_shape, cudnnNormMode_t mode,
                                              int group_count);
cudnnStatus_t cudnnDestroyLRNDescriptor(cudnnLRNDescriptor_t lrn);
cudnnStatus_t cudnnDivisiveNormalizationBackward(cudnnHandle_t handle, cudnnLRNDescriptor_t norm,
                                                 cudnnDivNormMode_t mode, const void *alpha,
                                                 cudnnTensorDescriptor_t x_shape, const void *x,
                                                 const void *means, const void *dy, void *temp, void *temp2,
                                                 const void *beta, cudnnTensorDescriptor_t d_xd_means_shape,
                                                 void *dx, void *d_means);
cudnnStatus_t cudnnDivisiveNormalizationForward(cudnnHandle_t handle, cudnnLRNDescriptor_t norm,
                                                cudnnDivNormMode_t mode, const void *alpha,
                                                cudnnTensorDescriptor_t x_shape, const void *x,
                                                const void *means, void *temp, void *temp2, const void *beta,
                                                cudnnTensorDescriptor_t y_shape, void *y);
cudnnStatus_t cudnnGetBatchNormalizationBackwardExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t operations,
    cudnnTensorDescriptor_t x_shape, cudnnTensorDescriptor_t y_shape, cudnnTensorDescriptor_t dy_shape,
    cudnnTensorDescriptor_t dz_shape, cudnnTensorDescriptor_t dx_shape,
    cudnnTensorDescriptor_t d_scale_bias_shape, cudnnActivationDescriptor_t activation, size_t *bytes);
cudnnStatus_t cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t operations,
    cudnnTensorDescriptor_t x_shape, cudnnTensorDescriptor_t z_shape, cudnnTensorDescriptor_t y_shape,
    cudnnTensorDescriptor_t scale_bias_mean_variance_shape, cudnnActivationDescriptor_t activation,
    size_t *bytes);
cudnnStatus_t cudnnGetBatchNormalizationTrainingExReserveSpaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t operations,
    cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t x_shape, size_t *bytes);
cudnnStatus_t cudnnGetLRNDescriptor(cudnnLRNDescriptor_t norm, unsigned *lrn_n, double *lrn_alpha,
                                    double *lrn_beta, double *lrn_k);
cudnnStatus_t cudnnGetNormalizationBackwardWorkspaceSize(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t norm_operations, cudnnNormAlgo_t algorithm,
    cudnnTensorDescriptor_t x_shape, cudnnTensorDescriptor_t y_shape, cudnnTensorDescriptor_t dy_shape,
    cudnnTensorDescriptor_t dz_shape, cudnnTensorDescriptor_t dx_shape,
    cudnnTensorDescriptor_t d_norm_scale_bias_shape, cudnnActivationDescriptor_t activation,
    cudnnTensorDescriptor_t norm_mean_variance_shape, size_t *bytes, int group_count);
cudnnStatus_t cudnnGetNormalizationForwardTrainingWorkspaceSize(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t norm_operations, cudnnNormAlgo_t algorithm,
    cudnnTensorDescriptor_t x_shape, cudnnTensorDescriptor_t z_shape, cudnnTensorDescriptor_t y_shape,
    cudnnTensorDescriptor_t norm_scale_bias_shape, cudnnActivationDescriptor_t activation,
    cudnnTensorDescriptor_t norm_mean_variance_shape, size_t *bytes, int group_count);
cudnnStatus_t cudnnGetNormalizationTrainingReserveSpaceSize(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t norm_operations, cudnnNormAlgo_t algorithm,
    cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t x_shape, size_t *bytes, int group_count);
cudnnStatus_t cudnnLRNCrossChannelBackward(cudnnHandle_t handle, cudnnLRNDescriptor_t norm,
                                           cudnnLRNMode_t lrn_mode, const void *alpha,
                                           cudnnTensorDescriptor_t y_shape, const void *y,
                                           cudnnTensorDescriptor_t dy_shape, const void *dy,
                                           cudnnTensorDescriptor_t x_shape, const void *x, const void *beta,
                                           cudnnTensorDescriptor_t dx_shape, void *dx);
cudnnStatus_t cudnnLRNCrossChannelForward(cudnnHandle_t handle, cudnnLRNDescriptor_t norm,
                                          cudnnLRNMode_t lrn_mode, const void *alpha,
                                          cudnnTensorDescriptor_t x_shape, const void *x, const void *beta,
                                          cudnnTensorDescriptor_t y_shape, void *y);
cudnnStatus_t cudnnNormalizationBackward(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t norm_operations, cudnnNormAlgo_t algorithm,
    const void *alpha_gradient, const void *beta_gradient, const void *alpha_parameter_gradient,
    const void *beta_parameter_gradient, cudnnTensorDescriptor_t x_shape, const void *x,
    cudnnTensorDescriptor_t y_shape, const void *y, cudnnTensorDescriptor_t dy_shape, const void *dy,
    cudnnTensorDescriptor_t dz_shape, void *dz, cudnnTensorDescriptor_t dx_shape, void *dx,
    cudnnTensorDescriptor_t d_norm_scale_bias_shape, const void *norm_scale, const void *norm_bias,
    void *d_norm_scale, void *d_norm_bias, double epsilon, cudnnTensorDescriptor_t norm_mean_variance_shape,
    const void *saved_mean, const void *saved_inverse_variance, cudnnActivationDescriptor_t activation,
    void *work, size_t work_bytes, void *reserve, size_t reserve_bytes, int group_count);
cudnnStatus_t cudnnNormalizationForwardInference(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t norm_operations, cudnnNormAlgo_t algorithm,
    const void *alpha, const void *beta, cudnnTensorDescriptor_t x_shape, const void *x,
    cudnnTensorDescriptor_t norm_scale_bias_shape, const void *norm_scale, const void *norm_bias,
    cudnnTensorDescriptor_t norm_mean_variance_shape, const void *estimated_mean,
    const void *estimated_variance, cudnnTensorDescriptor_t z_shape, const void *z,
    cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t y_shape, void *y, double epsilon,
    int group_count);
cudnnStatus_t cudnnNormalizationForwardTraining(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t norm_operations, cudnnNormAlgo_t algorithm,
    const void *alpha, const void *beta, cudnnTensorDescriptor_t x_shape, const void *x,
    cudnnTensorDescriptor_t norm_scale_bias_shape, const void *norm_scale, const void *norm_bias,
    double momentum, cudnnTensorDescriptor_t norm_mean_variance_shape, void *running_mean,
    void *running_variance, double epsilon, void *save_mean, void *save_inverse_variance,
    cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t z_shape, const void *z,
    cudnnTensorDescriptor_t y_shape, void *y, void *work, size_t work_bytes, void *reserve,
    size_t reserve_bytes, int group_count);
cudnnStatus_t cudnnSetLRNDescriptor(cudnnLRNDescriptor_t norm, unsigned lrn_n, double lrn_alpha,
                                    double lrn_beta, double lrn_k);

__SCALEPY_END_C

#endif
