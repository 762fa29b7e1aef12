#include "tests/unit/suite.h"
#undef fail /* Check has a macro of the same name as lib's. */
#include "tools/svgtrace/settings.h"

/* The names are those of real kernels and calls; their classes are model-labelled. */
static const struct {
    const char *name, *class;
} cases[] = {
    {"ampere_sgemm_128x128_tn", "gemm"},
    {"ampere_gcgemm_64x64_nt", "gemm"},
    {"volta_dgemm_128x64_nn", "gemm"},
    {"volta_zgemm_32x32_cn", "gemm"},
    {"turing_fp16_s1688gemm_fp16_256x128_ldg8_f2f_tn", "gemm"},
    {"sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n_x", "gemm"},
    {"void cutlass::Kernel<cutlass_80_tensorop_s1688gemm_128x64_16x6_tn_align4>(int)", "gemm"},
    {"nvjet_tst_192x8_64x8_4x1_v_bz_TNT", "gemm"},
    {"void sgemm_largek_lds64<float>(int)", "gemm"},
    {"void gemmk1_kernel<float>(int)", "gemm"},
    {"void splitKreduce_kernel<float>", "gemm"},
    {"Cijk_Ailk_Bjlk_SB_Bias_AS_SAV_UserArgs_MT64x16x16_x", "gemm"},
    {"Cijk_Alik_Bljk_BBS_BH_Bias_HAS_SAV_UserArgs_MT32x32x64_x", "gemm"},
    {"igemm_fwd_gtcx2_nhwc_bf16_x", "gemm"},
    {"gemm_template_batched_nn_kernel", "gemm"},
    {"blas::batch::gemm", "gemm"},
    {"void gemv2N_kernel<float>", "gemv"},
    {"void gemv2T_kernel_val<float>", "gemv"},
    {"void gemvNSP_kernel<float>", "gemv"},
    {"std::enable_if<!(false), void>::type internal::gemvx::kernel<float>", "gemv"},
    {"zgemvn_template_kernel_fermi", "gemv"},
    {"rocblas_gemvt_kernel", "gemv"},
    {"void dot_kernel<float, cublasGemvTensor<float>>(int)", "dot"},
    {"void reduce_1Block_kernel<float, cublasGemvTensor<float>>(int)", "sum"},
    {"void scal_kernel<float>(cublasTransposeParams<float>, int)", "scal"},
    {"rocblas_axpy_kernel", "axpy"},
    {"izamax_kernel_native", "max"},
    {"rocblas_iamax_iamin_kernel_part1", "max"},
    {"magmablas_dznrm2_kernel", "norm"},
    {"zlange_inf_kernel", "norm"},
    {"void lansy_M_stage1<float>", "norm"},
    {"rocblas_ger_kernel", "ger"},
    {"zgeru_kernel_batched", "ger"},
    {"zhemv_kernel_L_sum", "hemv"},
    {"rocblas_symv_kernel_lower_double_buffered_diagonal", "symv"},
    {"rocblas_syr_kernel", "syr"},
    {"rocblas_her2_kernel", "her"},
    {"rocblas_trmvn_kernel", "trmv"},
    {"dtrsv_init_up(int*, int)", "trsv"},
    {"rocblas_symm_hemm_kernel", "symm"},
    {"herk_template_batched_nt_kernel", "herk"},
    {"rocblas_syrkx_herkx_general_kernel", "syrk"},
    {"rocblas_syr2k_her2k_kernel", "syr2k"},
    {"rocblas_trmm_outofplace_kernel", "trmm"},
    {"void trsm_left_kernel<float>", "trsm"},
    {"void kernel_trsm_l_mul32<float>", "trsm"},
    {"ztrtri_diag_lower_kernel", "trsm"},
    {"void getrf_pivot<getrf_params_<float>>", "getrf"},
    {"zgetf2_native_kernel", "getrf"},
    {"dgetrf_nopiv", "getrf"},
    {"void potrf_alg2_cta_upper<float>", "potrf"},
    {"potrf_alg2_set_info(int)", "potrf"},
    {"zpotf2_smlpin_fixwidth_kernel", "potrf"},
    {"zgeqr2_fused_reg_kernel_batched", "geqrf"},
    {"lapack_geqrt", "geqrf"},
    {"lapack_tpqrt", "geqrf"},
    {"lapack_gemqrt", "larfb"},
    {"lapack_tpmqrt", "larfb"},
    {"zlarft_ztrmv_sm32x32_kernel", "larft"},
    {"zlaswp_rowparallel_kernel", "permute"},
    {"zswap_kernel", "permute"},
    {"ztranspose_kernel", "transpose"},
    {"batched_transpose_256x4_half", "transpose"},
    {"void batch_symmetrize_kernel<float>", "symmetrize"},
    {"zlacpy_full_kernel", "copy"},
    {"__amd_rocclr_copyBuffer", "copy"},
    {"zlaset_full_kernel", "init"},
    {"[CUDA memcpy HtoD]", "set"},
    {"[CUDA memcpy Host-to-Device]", "set"},
    {"Memcpy HtoD (Pageable -> Device)", "set"},
    {"CopyHostToDevice", "set"},
    {"MEMORY_COPY_HOST_TO_DEVICE", "set"},
    {"[CUDA memcpy DtoH]", "get"},
    {"Memcpy DtoH (Device -> Pinned)", "get"},
    {"CopyDeviceToHost", "get"},
    {"MEMORY_COPY_DEVICE_TO_HOST", "get"},
    {"Memcpy DtoD (Device -> Device)", "copy"},
    {"[CUDA memset]", "init"},
    {"Memset (Device)", "init"},
    {"__amd_rocclr_fillBufferAligned", "init"},
    {"Context Sync", "sync"},
    {"cudaEventSynchronize", "sync"},
    {"MPI_Barrier", "sync"},
    {"hipMalloc", "init"},
    {"hipFree", "destroy"},
    {"ncclKernel_SendRecv_RING_SIMPLE_Sum_int8_t", "comm"},
    {"void softmax_warp_forward<float>(int)", "softmax_warp_forward"},
    {"hipGetDevice", "hipGetDevice"},
    {"void k_get_rows_float<float>", "k_get_rows_float"},
    {"scale_f32(int)", "scal"},
    {"void vllm::rms_norm_kernel<float>(int)", "norm"},
    /* Words that only contain a routine's name. */
    {"aten::scaled_dot_product_attention", "aten::scaled_dot_product_attention"},
    {"max_pool_forward_nchw", "max_pool_forward_nchw"},
    {"gather_other_trigger", "gather_other_trigger"},
    {"symmetric_scalar_offset", "symmetric_scalar_offset"},
    {"void fbgemm_gpu::pack_rows_kernel<int>(int)", "fbgemm_gpu::pack_rows_kernel"},
    {"FBGEMM_quantize", "FBGEMM_quantize"},
    {"GemmaAttention", "GemmaAttention"},
    {"gemma_rms_norm", "norm"},
    {"tcmalloc_release", "tcmalloc_release"},
    {"unsynchronized_read", "unsynchronized_read"},
    {"scale_and_shift", "scale_and_shift"},
    {"loss_scale", "loss_scale"},
    {"symm_mem::rendezvous", "symm_mem::rendezvous"},
    {"symm_mem::two_shot_all_reduce_", "comm"},
    {"aten::conv_transpose2d", "aten::conv_transpose2d"},
    {"sync_batch_norm_stats", "norm"},
    {"small_gather", "small_gather"},
    /* Routines that capitals or digits mark off. */
    {"cublasDgemmStridedBatched", "gemm"},
    {"cusolverDnZgetrf", "getrf"},
    {"PDGEMM", "gemm"},
    {"_Z11sgemm_tiledPfS_", "gemm"},
    {"bmm_E4m3_sm100a", "gemm"},
    {"void vllm::cross_device_reduce_1stage<half, 2>(int)", "comm"},
    {"ncclSymkDevKernel_AllGather_LL", "comm"},
    {"hipMemcpyAsync", "copy"},
    {"MPI_Allreduce", "comm"},
    /* Names of no class lose only what varies. */
    {"void at::native::(anonymous namespace)::fill_kernel<4, a<b>>(int, c::d)", "fill_kernel"},
    {"stencil(double*) [clone .kd]", "stencil"},
    {"add(int) [218]", "add"},
    {"ProfilerStep#6", "ProfilerStep"},
    {"chol_model_21", "chol_model_21"},
    {"load batch (train)", "load batch (train)"},
    {"formT", "formT"},
    {"", "unnamed"},
};

START_TEST(names_get_their_classes)
{
    Buf scratch = {0}, class = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buf_set(&class, classify(&(ClassRules){0}, str_of(cases[i].name), STR(""), &scratch));
        ck_assert_msg(str_is(buf_str(&class), cases[i].class), "%s is %s", cases[i].name, class.p);
    }
    buf_free(&scratch);
    buf_free(&class);
}
END_TEST

START_TEST(rules_come_before_the_input_and_the_table)
{
    ClassRules rules = {0};
    Buf scratch = {0};
    class_rules_add(&rules, "^a=b|sgemm=mine");
    class_rules_add(&rules, "gemm=second");
    ck_assert(str_is(classify(&rules, STR("ampere_sgemm"), STR("given"), &scratch), "mine"));
    ck_assert(str_is(classify(&rules, STR("a=b"), STR(""), &scratch), "mine"));
    ck_assert(str_is(classify(&rules, STR("dgemm"), STR(""), &scratch), "second"));
    ck_assert(str_is(classify(&rules, STR("dtrsm"), STR("given"), &scratch), "given"));
    class_rules_free(&rules);
    buf_free(&scratch);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_test(tests, names_get_their_classes);
    tcase_add_test(tests, rules_come_before_the_input_and_the_table);
    return "svgtrace classes";
}
