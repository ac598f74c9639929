from rolevec.composition.kernel import ConvolutionKernel

__all__ = ["ConvolutionKernel"]
