/* cuDNN's functions for convolutions, sequences and graphs. */
#ifndef __SCALEPY_API_DNN_NETWORKS_H__
#define __SCALEPY_API_DNN_NETWORKS_H__

__SCALEPY_BEGIN_C

/* Convolution */
cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void *alpha,
                                           cudnnTensorDescriptor_t dy_shape, const void *dy, const void *beta,
                                           cudnnTensorDescriptor_t db_shape, void *db);
cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void *alpha,
                                           cudnnFilterDescriptor_t w_shape, const void *w,
                                           cudnnTensorDescriptor_t dy_shape, const void *dy,
                                           cudnnConvolutionDescriptor_t convolution,
                                           cudnnConvolutionBwdDataAlgo_t algorithm, void *work,
                                           size_t work_bytes, const void *beta,
                                           cudnnTensorDescriptor_t dx_shape, void *dx);
cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t handle, const void *alpha,
                                             cudnnTensorDescriptor_t x_shape, const void *x,
                                             cudnnTensorDescriptor_t dy_shape, const void *dy,
                                             cudnnConvolutionDescriptor_t convolution,
                                             cudnnConvolutionBwdFilterAlgo_t algorithm, void *work,
                                             size_t work_bytes, const void *beta,
                                             cudnnFilterDescriptor_t dw_shape, void *dw);
cudnnStatus_t cudnnConvolutionBiasActivationForward(
    cudnnHandle_t handle, const void *alpha1, cudnnTensorDescriptor_t x_shape, const void *x,
    cudnnFilterDescriptor_t w_shape, const void *w, cudnnConvolutionDescriptor_t convolution,
    cudnnConvolutionFwdAlgo_t algorithm, void *work, size_t work_bytes, const void *alpha2,
    cudnnTensorDescriptor_t z_shape, const void *z, cudnnTensorDescriptor_t bias_shape, const void *bias,
    cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t y_shape, void *y);
cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void *alpha,
                                      cudnnTensorDescriptor_t x_shape, const void *x,
                                      cudnnFilterDescriptor_t w_shape, const void *w,
                                      cudnnConvolutionDescriptor_t convolution,
                                      cudnnConvolutionFwdAlgo_t algorithm, void *work, size_t work_bytes,
                                      const void *beta, cudnnTensorDescriptor_t y_shape, void *y);
cudnnStatus_t cudnnCreateConvolutionDescriptor(cudnnConvolutionDescriptor_t *convolution);
cudnnStatus_t cudnnCreateFilterDescriptor(cudnnFilterDescriptor_t *filter_shape);
cudnnStatus_t cudnnDestroyConvolutionDescriptor(cudnnConvolutionDescriptor_t convolution);
cudnnStatus_t cudnnDestroyFilterDescriptor(cudnnFilterDescriptor_t filter_shape);
cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithm(cudnnHandle_t handle, cudnnFilterDescriptor_t w_shape,
                                                        cudnnTensorDescriptor_t dy_shape,
                                                        cudnnConvolutionDescriptor_t convolution,
                                                        cudnnTensorDescriptor_t dx_shape, int room,
                                                        int *count,
                                                        cudnnConvolutionBwdDataAlgoPerf_t *results);
cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithmEx(
    cudnnHandle_t handle, cudnnFilterDescriptor_t w_shape, const void *w, cudnnTensorDescriptor_t dy_shape,
    const void *dy, cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dx_shape, void *dx,
    int room, int *count, cudnnConvolutionBwdDataAlgoPerf_t *results, void *work, size_t work_bytes);
cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithm(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x_shape, cudnnTensorDescriptor_t dy_shape,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dw_shape, int room, int *count,
    cudnnConvolutionBwdFilterAlgoPerf_t *results);
cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithmEx(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x_shape, const void *x, cudnnTensorDescriptor_t dy_shape,
    const void *y, cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dw_shape, void *dw,
    int room, int *count, cudnnConvolutionBwdFilterAlgoPerf_t *results, void *work, size_t work_bytes);
cudnnStatus_t cudnnFindConvolutionForwardAlgorithm(cudnnHandle_t handle, cudnnTensorDescriptor_t x_shape,
                                                   cudnnFilterDescriptor_t w_shape,
                                                   cudnnConvolutionDescriptor_t convolution,
                                                   cudnnTensorDescriptor_t y_shape, int room, int *count,
                                                   cudnnConvolutionFwdAlgoPerf_t *results);
cudnnStatus_t cudnnFindConvolutionForwardAlgorithmEx(cudnnHandle_t handle, cudnnTensorDescriptor_t x_shape,
                                                     const void *x, cudnnFilterDescriptor_t w_shape,
                                                     const void *w, cudnnConvolutionDescriptor_t convolution,
                                                     cudnnTensorDescriptor_t y_shape, void *y, int room,
                                                     int *count, cudnnConvolutionFwdAlgoPerf_t *results,
                                                     void *work, size_t work_bytes);
cudnnStatus_t cudnnGetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int *pad_h,
                                              int *pad_w, int *row_step, int *column_step, int *dilation_h,
                                              int *dilation_w, cudnnConvolutionMode_t *mode,
                                              cudnnDataType_t *compute_type);
cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    cudnnTensorDescriptor_t input_tensor_shape,
                                                    cudnnFilterDescriptor_t filter_shape, int *images, int *c,
                                                    int *h, int *w);
cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithmMaxCount(cudnnHandle_t handle, int *count);
cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm_v7(
    cudnnHandle_t handle, cudnnFilterDescriptor_t filter_shape, cudnnTensorDescriptor_t gradient_shape,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t gradient_shape_value, int room,
    int *count, cudnnConvolutionBwdDataAlgoPerf_t *results);
cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(
    cudnnHandle_t handle, cudnnFilterDescriptor_t w_shape, cudnnTensorDescriptor_t dy_shape,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dx_shape,
    cudnnConvolutionBwdDataAlgo_t algorithm, size_t *bytes);
cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithmMaxCount(cudnnHandle_t handle, int *count);
cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm_v7(
    cudnnHandle_t handle, cudnnTensorDescriptor_t source_shape, cudnnTensorDescriptor_t gradient_shape,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t gradient_shape_value, int room,
    int *count, cudnnConvolutionBwdFilterAlgoPerf_t *results);
cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x_shape, cudnnTensorDescriptor_t dy_shape,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t gradient_shape,
    cudnnConvolutionBwdFilterAlgo_t algorithm, size_t *bytes);
cudnnStatus_t cudnnGetConvolutionForwardAlgorithmMaxCount(cudnnHandle_t handle, int *count);
cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(cudnnHandle_t handle,
                                                     cudnnTensorDescriptor_t source_shape,
                                                     cudnnFilterDescriptor_t filter_shape,
                                                     cudnnConvolutionDescriptor_t convolution,
                                                     cudnnTensorDescriptor_t target_shape, int room,
                                                     int *count, cudnnConvolutionFwdAlgoPerf_t *results);
cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(cudnnHandle_t handle, cudnnTensorDescriptor_t x_shape,
                                                      cudnnFilterDescriptor_t w_shape,
                                                      cudnnConvolutionDescriptor_t convolution,
                                                      cudnnTensorDescriptor_t y_shape,
                                                      cudnnConvolutionFwdAlgo_t algorithm, size_t *bytes);
cudnnStatus_t cudnnGetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int *group_count);
cudnnStatus_t cudnnGetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t *math_type);
cudnnStatus_t cudnnGetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int room, int *rank,
                                              int *pad, int *strides, int *dilation,
                                              cudnnConvolutionMode_t *mode, cudnnDataType_t *compute_type);
cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    cudnnTensorDescriptor_t input_tensor_shape,
                                                    cudnnFilterDescriptor_t filter_shape, int rank,
                                                    int *tensor_ouput_sizes);
cudnnStatus_t cudnnGetConvolutionReorderType(cudnnConvolutionDescriptor_t convolution,
                                             cudnnReorderType_t *reorder_type);
cudnnStatus_t cudnnGetFilter4dDescriptor(cudnnFilterDescriptor_t filter_shape, cudnnDataType_t *type,
                                         cudnnTensorFormat_t *format, int *filters, int *c, int *h, int *w);
cudnnStatus_t cudnnGetFilterNdDescriptor(cudnnFilterDescriptor_t filter_shape, int room,
                                         cudnnDataType_t *type, cudnnTensorFormat_t *format, int *rank,
                                         int *filter_sizes);
cudnnStatus_t cudnnGetFilterSizeInBytes(cudnnFilterDescriptor_t filter_shape, size_t *size);
cudnnStatus_t cudnnGetFoldedConvBackwardDataDescriptors(
    cudnnHandle_t handle, cudnnFilterDescriptor_t filter_shape, cudnnTensorDescriptor_t gradient_shape,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t gradient_shape_value,
    cudnnTensorFormat_t transform_format, cudnnFilterDescriptor_t folded_filter_shape,
    cudnnTensorDescriptor_t padded_gradient_shape, cudnnConvolutionDescriptor_t folded_convolution,
    cudnnTensorDescriptor_t folded_gradient_shape, cudnnTensorTransformDescriptor_t filter_fold_transform,
    cudnnTensorTransformDescriptor_t gradient_pad_transform,
    cudnnTensorTransformDescriptor_t gradient_fold_transform,
    cudnnTensorTransformDescriptor_t gradient_unfold_transform);
cudnnStatus_t cudnnIm2Col(cudnnHandle_t handle, cudnnTensorDescriptor_t x_shape, const void *x,
                          cudnnFilterDescriptor_t w_shape, cudnnConvolutionDescriptor_t convolution,
                          void *columns_buffer);
cudnnStatus_t cudnnReorderFilterAndBias(cudnnHandle_t handle, cudnnFilterDescriptor_t filter_shape,
                                        cudnnReorderType_t reorder_type, const void *filter,
                                        void *reordered_filter, int reorder_bias, const void *bias,
                                        void *reordered_bias);
cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution, int pad_h, int pad_w,
                                              int row_step, int column_step, int dilation_h, int dilation_w,
                                              cudnnConvolutionMode_t mode, cudnnDataType_t compute_type);
cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int group_count);
cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t math_type);
cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int rank,
                                              const int *pad, const int *filter_stride, const int *dilation,
                                              cudnnConvolutionMode_t mode, cudnnDataType_t compute_type);
cudnnStatus_t cudnnSetConvolutionReorderType(cudnnConvolutionDescriptor_t convolution,
                                             cudnnReorderType_t reorder_type);
cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter_shape, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int filters, int c, int h, int w);
cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filter_shape, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int rank, const int *filter_sizes);
cudnnStatus_t cudnnTransformFilter(cudnnHandle_t handle, cudnnTensorTransformDescriptor_t transform,
                                   const void *alpha, cudnnFilterDescriptor_t source_shape,
                                   const void *source, const void *beta, cudnnFilterDescriptor_t target_shape,
                                   void *target);

/* Fused operations */
cudnnStatus_t cudnnCreateFusedOpsConstParamPack(cudnnFusedOpsConstParamPack_t *constant_pack,
                                                cudnnFusedOps_t operations);
cudnnStatus_t cudnnCreateFusedOpsPlan(cudnnFusedOpsPlan_t *plan, cudnnFusedOps_t operations);
cudnnStatus_t cudnnCreateFusedOpsVariantParamPack(cudnnFusedOpsVariantParamPack_t *variance_pack,
                                                  cudnnFusedOps_t operations);
cudnnStatus_t cudnnDestroyFusedOpsConstParamPack(cudnnFusedOpsConstParamPack_t constant_pack);
cudnnStatus_t cudnnDestroyFusedOpsPlan(cudnnFusedOpsPlan_t plan);
cudnnStatus_t cudnnDestroyFusedOpsVariantParamPack(cudnnFusedOpsVariantParamPack_t variance_pack);
cudnnStatus_t cudnnFusedOpsExecute(cudnnHandle_t handle, cudnnFusedOpsPlan_t plan,
                                   cudnnFusedOpsVariantParamPack_t variance_pack);
cudnnStatus_t cudnnGetFusedOpsConstParamPackAttribute(cudnnFusedOpsConstParamPack_t constant_pack,
                                                      cudnnFusedOpsConstParamLabel_t parameter_label,
                                                      void *parameter, int *is_null);
cudnnStatus_t cudnnGetFusedOpsVariantParamPackAttribute(cudnnFusedOpsVariantParamPack_t variance_pack,
                                                        cudnnFusedOpsVariantParamLabel_t parameter_label,
                                                        void *ptr);
cudnnStatus_t cudnnMakeFusedOpsPlan(cudnnHandle_t handle, cudnnFusedOpsPlan_t plan,
                                    cudnnFusedOpsConstParamPack_t constant_pack, size_t *work_bytes);
cudnnStatus_t cudnnSetFusedOpsConstParamPackAttribute(cudnnFusedOpsConstParamPack_t constant_pack,
                                                      cudnnFusedOpsConstParamLabel_t parameter_label,
                                                      const void *parameter);
cudnnStatus_t cudnnSetFusedOpsVariantParamPackAttribute(cudnnFusedOpsVariantParamPack_t variance_pack,
                                                        cudnnFusedOpsVariantParamLabel_t parameter_label,
                                                        void *ptr);

/* Connectionist temporal classification */
cudnnStatus_t cudnnCTCLoss(cudnnHandle_t handle, cudnnTensorDescriptor_t probabilities_shape,
                           const void *probabilities, const int *host_labels, const int *host_label_lengths,
                           const int *host_input_lengths, void *costs,
                           cudnnTensorDescriptor_t gradients_shape, void *gradients,
                           cudnnCTCLossAlgo_t algorithm, cudnnCTCLossDescriptor_t ctc_loss, void *work,
                           size_t work_bytes);
cudnnStatus_t cudnnCTCLoss_v8(cudnnHandle_t handle, cudnnCTCLossAlgo_t algorithm,
                              cudnnCTCLossDescriptor_t ctc_loss, cudnnTensorDescriptor_t probabilities_shape,
                              const void *probabilities, const int *labels, const int *label_lengths,
                              const int *input_lengths, void *costs, cudnnTensorDescriptor_t gradients_shape,
                              void *gradients, size_t work_bytes, void *work);
cudnnStatus_t cudnnCreateCTCLossDescriptor(cudnnCTCLossDescriptor_t *ctc_loss);
cudnnStatus_t cudnnDestroyCTCLossDescriptor(cudnnCTCLossDescriptor_t ctc_loss);
cudnnStatus_t cudnnGetCTCLossDescriptor(cudnnCTCLossDescriptor_t ctc_loss, cudnnDataType_t *arithmetic_type);
cudnnStatus_t cudnnGetCTCLossDescriptorEx(cudnnCTCLossDescriptor_t ctc_loss, cudnnDataType_t *arithmetic_type,
                                          cudnnLossNormalizationMode_t *norm_mode,
                                          cudnnNanPropagation_t *gradient_mode);
cudnnStatus_t cudnnGetCTCLossDescriptor_v8(cudnnCTCLossDescriptor_t ctc_loss,
                                           cudnnDataType_t *arithmetic_type,
                                           cudnnLossNormalizationMode_t *norm_mode,
                                           cudnnNanPropagation_t *gradient_mode, int *most_label_length);
cudnnStatus_t cudnnGetCTCLossDescriptor_v9(cudnnCTCLossDescriptor_t ctc_loss,
                                           cudnnDataType_t *arithmetic_type,
                                           cudnnLossNormalizationMode_t *norm_mode,
                                           cudnnCTCGradMode_t *ctc_gradient_mode, int *most_label_length);
cudnnStatus_t cudnnGetCTCLossWorkspaceSize(cudnnHandle_t handle, cudnnTensorDescriptor_t probabilities_shape,
                                           cudnnTensorDescriptor_t gradients_shape, const int *labels,
                                           const int *label_lengths, const int *input_lengths,
                                           cudnnCTCLossAlgo_t algorithm, cudnnCTCLossDescriptor_t ctc_loss,
                                           size_t *bytes);
cudnnStatus_t cudnnGetCTCLossWorkspaceSize_v8(cudnnHandle_t handle, cudnnCTCLossAlgo_t algorithm,
                                              cudnnCTCLossDescriptor_t ctc_loss,
                                              cudnnTensorDescriptor_t probabilities_shape,
                                              cudnnTensorDescriptor_t gradients_shape, size_t *bytes);
cudnnStatus_t cudnnSetCTCLossDescriptor(cudnnCTCLossDescriptor_t ctc_loss, cudnnDataType_t arithmetic_type);
cudnnStatus_t cudnnSetCTCLossDescriptorEx(cudnnCTCLossDescriptor_t ctc_loss, cudnnDataType_t arithmetic_type,
                                          cudnnLossNormalizationMode_t norm_mode,
                                          cudnnNanPropagation_t gradient_mode);
cudnnStatus_t cudnnSetCTCLossDescriptor_v8(cudnnCTCLossDescriptor_t ctc_loss, cudnnDataType_t arithmetic_type,
                                           cudnnLossNormalizationMode_t norm_mode,
                                           cudnnNanPropagation_t gradient_mode, int most_label_length);
cudnnStatus_t cudnnSetCTCLossDescriptor_v9(cudnnCTCLossDescriptor_t ctc_loss, cudnnDataType_t arithmetic_type,
                                           cudnnLossNormalizationMode_t norm_mode,
                                           cudnnCTCGradMode_t ctc_gradient_mode, int most_label_length);

/* Attention */
cudnnStatus_t cudnnCreateAttnDescriptor(cudnnAttnDescriptor_t *attention);
cudnnStatus_t cudnnCreateSeqDataDescriptor(cudnnSeqDataDescriptor_t *sequence_shape);
cudnnStatus_t cudnnDestroyAttnDescriptor(cudnnAttnDescriptor_t attention);
cudnnStatus_t cudnnDestroySeqDataDescriptor(cudnnSeqDataDescriptor_t sequence_shape);
cudnnStatus_t cudnnGetAttnDescriptor(cudnnAttnDescriptor_t attention, unsigned *attention_mode, int *n_heads,
                                     double *softmax_scaler, cudnnDataType_t *type,
                                     cudnnDataType_t *compute_precision, cudnnMathType_t *math_type,
                                     cudnnDropoutDescriptor_t *attention_dropout,
                                     cudnnDropoutDescriptor_t *post_dropout, int *q_size, int *k_size,
                                     int *v_size, int *q_projection_size, int *k_projection_size,
                                     int *v_projection_size, int *o_projection_size,
                                     int *qo_most_sequence_length, int *kv_most_sequence_length,
                                     int *most_batch_size, int *most_beam_size);
cudnnStatus_t cudnnGetMultiHeadAttnBuffers(cudnnHandle_t handle, cudnnAttnDescriptor_t attention,
                                           size_t *weight_bytes, size_t *work_bytes, size_t *reserve_bytes);
cudnnStatus_t cudnnGetMultiHeadAttnWeights(cudnnHandle_t handle, cudnnAttnDescriptor_t attention,
                                           cudnnMultiHeadAttnWeightKind_t w_kind, size_t weight_bytes,
                                           const void *weights, cudnnTensorDescriptor_t w_shape,
                                           void **w_address);
cudnnStatus_t cudnnGetSeqDataDescriptor(cudnnSeqDataDescriptor_t sequence_shape, cudnnDataType_t *type,
                                        int *rank, int room, int *sizes, cudnnSeqDataAxis_t *axes,
                                        size_t *sequence_length_size, size_t sequence_length_size_requested,
                                        int *sequence_length, void *padding_fill);
cudnnStatus_t cudnnMultiHeadAttnBackwardData(
    cudnnHandle_t handle, cudnnAttnDescriptor_t attention, const int *first_window_index,
    const int *last_window_index, const int *device_sequence_lengths_dqdo,
    const int *device_sequence_lengths_dkdv, cudnnSeqDataDescriptor_t do_shape, const void *dout,
    cudnnSeqDataDescriptor_t dq_shape, void *dqueries, const void *queries, cudnnSeqDataDescriptor_t dk_shape,
    void *dkeys, const void *keys, cudnnSeqDataDescriptor_t dv_shape, void *dvalues, const void *values,
    size_t weight_bytes, const void *weights, size_t work_bytes, void *work, size_t reserve_bytes,
    void *reserve);
cudnnStatus_t cudnnMultiHeadAttnBackwardWeights(
    cudnnHandle_t handle, cudnnAttnDescriptor_t attention, cudnnWgradMode_t add_gradient,
    cudnnSeqDataDescriptor_t q_shape, const void *queries, cudnnSeqDataDescriptor_t k_shape, const void *keys,
    cudnnSeqDataDescriptor_t v_shape, const void *values, cudnnSeqDataDescriptor_t do_shape, const void *dout,
    size_t weight_bytes, const void *weights, void *dweights, size_t work_bytes, void *work,
    size_t reserve_bytes, void *reserve);
cudnnStatus_t cudnnMultiHeadAttnForward(cudnnHandle_t handle, cudnnAttnDescriptor_t attention, int curr_index,
                                        const int *first_window_index, const int *last_window_index,
                                        const int *device_sequence_lengths_qo,
                                        const int *device_sequence_lengths_kv,
                                        cudnnSeqDataDescriptor_t q_shape, const void *queries,
                                        const void *residuals, cudnnSeqDataDescriptor_t k_shape,
                                        const void *keys, cudnnSeqDataDescriptor_t v_shape,
                                        const void *values, cudnnSeqDataDescriptor_t o_shape, void *out,
                                        size_t weight_bytes, const void *weights, size_t work_bytes,
                                        void *work, size_t reserve_bytes, void *reserve);
cudnnStatus_t cudnnSetAttnDescriptor(
    cudnnAttnDescriptor_t attention, unsigned attention_mode, int n_heads, double softmax_scaler,
    cudnnDataType_t type, cudnnDataType_t compute_precision, cudnnMathType_t math_type,
    cudnnDropoutDescriptor_t attention_dropout, cudnnDropoutDescriptor_t post_dropout, int q_size, int k_size,
    int v_size, int q_projection_size, int k_projection_size, int v_projection_size, int o_projection_size,
    int qo_most_sequence_length, int kv_most_sequence_length, int most_batch_size, int most_beam_size);
cudnnStatus_t cudnnSetSeqDataDescriptor(cudnnSeqDataDescriptor_t sequence_shape, cudnnDataType_t type,
                                        int rank, const int *sizes, const cudnnSeqDataAxis_t *axes,
                                        size_t sequence_length_size, const int *sequence_length,
                                        void *padding_fill);

/* Recurrent networks */
cudnnStatus_t cudnnBuildRNNDynamic(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int mini_batch);
cudnnStatus_t cudnnCreateRNNDataDescriptor(cudnnRNNDataDescriptor_t *rnn_shape);
cudnnStatus_t cudnnCreateRNNDescriptor(cudnnRNNDescriptor_t *rnn);
cudnnStatus_t cudnnDestroyRNNDataDescriptor(cudnnRNNDataDescriptor_t rnn_shape);
cudnnStatus_t cudnnDestroyRNNDescriptor(cudnnRNNDescriptor_t rnn);
cudnnStatus_t cudnnGetRNNDataDescriptor(cudnnRNNDataDescriptor_t rnn_shape, cudnnDataType_t *type,
                                        cudnnRNNDataLayout_t *layout, int *most_sequence_length,
                                        int *batch_size, int *vector_size, int room, int *sequence_length,
                                        void *padding_fill);
cudnnStatus_t cudnnGetRNNDescriptor_v8(cudnnRNNDescriptor_t rnn, cudnnRNNAlgo_t *algorithm,
                                       cudnnRNNMode_t *cell_mode, cudnnRNNBiasMode_t *bias_mode,
                                       cudnnDirectionMode_t *direction_mode, cudnnRNNInputMode_t *input_mode,
                                       cudnnDataType_t *type, cudnnDataType_t *math_precision,
                                       cudnnMathType_t *math_type, int32_t *input_size, int32_t *hidden_size,
                                       int32_t *projection_size, int32_t *layers,
                                       cudnnDropoutDescriptor_t *dropout, uint32_t *flags);
cudnnStatus_t cudnnGetRNNTempSpaceSizes(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                        cudnnForwardMode_t mode, cudnnRNNDataDescriptor_t x_shape,
                                        size_t *work_bytes, size_t *reserve_bytes);
cudnnStatus_t cudnnGetRNNWeightParams(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, int32_t pseudo_layer,
                                      size_t weights_bytes, const void *weights, int32_t linear_layer_id,
                                      cudnnTensorDescriptor_t m_shape, void **m_address,
                                      cudnnTensorDescriptor_t b_shape, void **b_address);
cudnnStatus_t cudnnGetRNNWeightSpaceSize(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                         size_t *weights_bytes);
cudnnStatus_t cudnnRNNBackwardData_v8(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                      const int32_t *device_sequence_lengths,
                                      cudnnRNNDataDescriptor_t y_shape, const void *y, const void *dy,
                                      cudnnRNNDataDescriptor_t x_shape, void *dx,
                                      cudnnTensorDescriptor_t h_shape, const void *hx, const void *dhy,
                                      void *dhx, cudnnTensorDescriptor_t c_shape, const void *cx,
                                      const void *dcy, void *dcx, size_t weights_bytes, const void *weights,
                                      size_t work_bytes, void *work, size_t reserve_bytes, void *reserve);
cudnnStatus_t cudnnRNNBackwardWeights_v8(
    cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, cudnnWgradMode_t add_gradient,
    const int32_t *device_sequence_lengths, cudnnRNNDataDescriptor_t x_shape, const void *x,
    cudnnTensorDescriptor_t h_shape, const void *hx, cudnnRNNDataDescriptor_t y_shape, const void *y,
    size_t weights_bytes, void *dweights, size_t work_bytes, void *work, size_t reserve_bytes, void *reserve);
cudnnStatus_t cudnnRNNForward(cudnnHandle_t handle, cudnnRNNDescriptor_t rnn, cudnnForwardMode_t mode,
                              const int32_t *device_sequence_lengths, cudnnRNNDataDescriptor_t x_shape,
                              const void *x, cudnnRNNDataDescriptor_t y_shape, void *y,
                              cudnnTensorDescriptor_t h_shape, const void *hx, void *hy,
                              cudnnTensorDescriptor_t c_shape, const void *cx, void *cy, size_t weights_bytes,
                              const void *weights, size_t work_bytes, void *work, size_t reserve_bytes,
                              void *reserve);
cudnnStatus_t cudnnRNNGetClip_v8(cudnnRNNDescriptor_t rnn, cudnnRNNClipMode_t *clip_mode,
                                 cudnnNanPropagation_t *clip_nan, double *least, double *most);
cudnnStatus_t cudnnRNNGetClip_v9(cudnnRNNDescriptor_t rnn, cudnnRNNClipMode_t *clip_mode, double *least,
                                 double *most);
cudnnStatus_t cudnnRNNSetClip_v8(cudnnRNNDescriptor_t rnn, cudnnRNNClipMode_t clip_mode,
                                 cudnnNanPropagation_t clip_nan, double least, double most);
cudnnStatus_t cudnnRNNSetClip_v9(cudnnRNNDescriptor_t rnn, cudnnRNNClipMode_t clip_mode, double least,
                                 double most);
cudnnStatus_t cudnnSetRNNDataDescriptor(cudnnRNNDataDescriptor_t rnn_shape, cudnnDataType_t type,
                                        cudnnRNNDataLayout_t layout, int most_sequence_length, int batch_size,
                                        int vector_size, const int *sequence_length, void *padding_fill);
cudnnStatus_t cudnnSetRNNDescriptor_v8(cudnnRNNDescriptor_t rnn, cudnnRNNAlgo_t algorithm,
                                       cudnnRNNMode_t cell_mode, cudnnRNNBiasMode_t bias_mode,
                                       cudnnDirectionMode_t direction_mode, cudnnRNNInputMode_t input_mode,
                                       cudnnDataType_t type, cudnnDataType_t math_precision,
                                       cudnnMathType_t math_type, int32_t input_size, int32_t hidden_size,
                                       int32_t projection_size, int32_t layers,
                                       cudnnDropoutDescriptor_t dropout, uint32_t flags);

/* The graph API */
cudnnStatus_t cudnnBackendCreateDescriptor(cudnnBackendDescriptorType_t descriptor_type,
                                           cudnnBackendDescriptor_t *descriptor);
cudnnStatus_t cudnnBackendDestroyDescriptor(cudnnBackendDescriptor_t descriptor);
cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t execution_plan,
                                  cudnnBackendDescriptor_t variant_pack);
cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t descriptor);
cudnnStatus_t cudnnBackendGetAttribute(cudnnBackendDescriptor_t descriptor,
                                       cudnnBackendAttributeName_t attribute_name,
                                       cudnnBackendAttributeType_t attribute_type, int64_t room,
                                       int64_t *element_count, void *elements);
cudnnStatus_t cudnnBackendInitialize(cudnnBackendDescriptor_t descriptor);
cudnnStatus_t cudnnBackendPopulateCudaGraph(cudnnHandle_t handle, cudnnBackendDescriptor_t execution_plan,
                                            cudnnBackendDescriptor_t variant_pack, cudaGraph_t graph);
cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t descriptor,
                                       cudnnBackendAttributeName_t attribute_name,
                                       cudnnBackendAttributeType_t attribute_type, int64_t element_count,
                                       const void *elements);
cudnnStatus_t cudnnBackendUpdateCudaGraph(cudnnHandle_t handle, cudnnBackendDescriptor_t execution_plan,
                                          cudnnBackendDescriptor_t variant_pack, cudaGraph_t graph);

__SCALEPY_END_C

#endif
