// With IGC_FunctionControl=3, IGC calls this function on a stack, and inlines and deletes the built-ins that it uses.
__attribute__((noinline)) float far(global float* p, int n) { float16 v[12]; for (int i=0;i<12;++i) v[i]=((global float16*)p)[i+get_global_id(0)*n]; for(int r=0;r<n;++r) { 
#pragma unroll
for (int i=0;i<12;++i) v[i]=v[i]*v[(i+5)%12]+1.f;} float16 s=0; for (int i=0;i<12;++i) s+=v[i]; ((global float16*)p)[get_global_id(0)]=s; return s.s3; }
kernel void b(global float* p,int n) { float x=p[get_global_id(0)]; p[get_global_id(0)] = far(p, n)*x; }
