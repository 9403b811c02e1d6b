/* Holds a VFIO device in one of the ways that a job can, until it is killed.
 *
 *   vfio_job WAY GROUP_NODE PCI_ADDRESS
 */
#include <fcntl.h>
#include <linux/vfio.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

static int Checked(int result, const char* step) {
  if (result >= 0) return result;
  perror(step);
  exit(1);
}

static void* Idle(void* unused) {
  puts("holding");
  fflush(stdout);
  pause();
  return unused;
}

static void MapRegisters(int device) {
  struct vfio_region_info bar = {.argsz = sizeof bar,
                                 .index = VFIO_PCI_BAR0_REGION_INDEX};
  Checked(ioctl(device, VFIO_DEVICE_GET_REGION_INFO, &bar), "region");
  if (mmap(NULL, 4096, PROT_READ, MAP_SHARED, device, (off_t)bar.offset) ==
      MAP_FAILED)
    Checked(-1, "mmap");
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const char* way = argv[1];
  const int container = Checked(open("/dev/vfio/vfio", O_RDWR), "container");
  const int group = Checked(open(argv[2], O_RDWR), argv[2]);
  Checked(ioctl(group, VFIO_GROUP_SET_CONTAINER, &container), "attach");
  Checked(ioctl(container, VFIO_SET_IOMMU, VFIO_TYPE1_IOMMU), "iommu");
  const int device =
      Checked(ioctl(group, VFIO_GROUP_GET_DEVICE_FD, argv[3]), "device");

  const int mapping = strcmp(way, "mapping") == 0;
  if (mapping) {
    MapRegisters(device);
    close(device);
  }
  if (mapping || strcmp(way, "device") == 0) {
    close(group);
    close(container);
  }
  if (strcmp(way, "thread") == 0) {
    pthread_t thread;
    pthread_create(&thread, NULL, Idle, NULL);
    pthread_exit(NULL);
  }
  Idle(NULL);
  return 0;
}
