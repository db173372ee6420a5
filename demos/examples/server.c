/*
 * A libuv server that hands slow requests to a pool. It prints its port on the loopback address.
 * A client sends one line with a number, and gets its smallest prime factor. SIGTERM stops it.
 */
#include <workpool/workpool.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

struct request {
	uv_tcp_t client; /* first, so that a handle is its request */
	uv_write_t write;
	char text[32];
	size_t length;
};

static wpool_group *requests;

/* The only function here that runs on a worker. */
static int factor(wpool_context *context, void *arg)
{
	struct request *request = arg;
	char *end;
	errno = 0;
	int64_t number = strtoll(request->text, &end, 10), divisor = 2;
	if (errno || number < 2 || (*end != '\n' && *end != '\r'))
		return -EINVAL;
	for (; divisor <= number / divisor && number % divisor != 0; divisor++)
		if (wpool_cancelled(context))
			return -ECANCELED;
	snprintf(request->text, sizeof request->text, "%" PRId64 "\n",
		 number % divisor == 0 ? divisor : number);
	return 0;
}

static void on_close(uv_handle_t *handle)
{
	if (handle->data)
		free(handle);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
	(void)unused;
	if (!uv_is_closing(handle))
		uv_close(handle, on_close);
}

static void on_written(uv_write_t *write, int status)
{
	(void)status;
	close_handle((uv_handle_t *)write->handle, NULL);
}

static void reply(struct request *request, int status)
{
	if (status != 0)
		snprintf(request->text, sizeof request->text, "error %s\n", uv_err_name(status));
	uv_buf_t buffer = uv_buf_init(request->text, (unsigned)strlen(request->text));
	if (uv_write(&request->write, (uv_stream_t *)&request->client, &buffer, 1, on_written))
		close_handle((uv_handle_t *)request, NULL);
}

static void on_completions(uv_poll_t *poll, int status, int events)
{
	(void)poll, (void)status, (void)events;
	wpool_completion done[64];
	for (size_t count = 1; count > 0 && wpool_group_collect(requests, done, 64, &count) == 0;)
		for (size_t i = 0; i < count; i++)
			reply(done[i].arg, done[i].status);
}

static void give_room(uv_handle_t *client, size_t wanted, uv_buf_t *buffer)
{
	(void)wanted;
	struct request *request = client->data;
	*buffer = uv_buf_init(request->text + request->length,
			      (unsigned)(sizeof request->text - 1 - request->length));
}

static void on_read(uv_stream_t *client, ssize_t count, const uv_buf_t *buffer)
{
	struct request *request = client->data;
	request->length += count > 0 ? (size_t)count : 0;
	if (count >= 0 && !memchr(buffer->base, '\n', (size_t)count))
		return;
	uv_read_stop(client);
	/* The loop must never wait: a full queue is the client's problem. */
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.timeout_ns = 0;
	int error = count < 0 ? -EINVAL : wpool_submit_with(requests, factor, request, &options);
	if (error)
		reply(request, error);
}

static void on_connection(uv_stream_t *listener, int status)
{
	struct request *request = status == 0 ? calloc(1, sizeof *request) : NULL;
	if (!request)
		return;
	uv_tcp_init(listener->loop, &request->client);
	request->client.data = request;
	if (uv_accept(listener, (uv_stream_t *)&request->client) ||
	    uv_read_start((uv_stream_t *)&request->client, give_room, on_read))
		close_handle((uv_handle_t *)request, NULL);
}

static void on_signal(uv_signal_t *signal, int number)
{
	(void)number;
	wpool_group_cancel(requests);
	wpool_group_wait(requests);
	on_completions(NULL, 0, 0);
	uv_walk(signal->loop, close_handle, NULL);
}

int main(void)
{
	wpool *pool;
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.keep_going = options.collect = true;
	options.max_queued = 1000;
	int fd, size = sizeof(struct sockaddr_in);
	if (wpool_create(&pool, NULL) || wpool_group_create(&requests, pool, &options) ||
	    wpool_group_fd(requests, &fd))
		return 1;

	static uv_poll_t completions;
	static uv_signal_t stop;
	static uv_tcp_t listener;
	struct sockaddr_in address;
	uv_loop_t *loop = uv_default_loop();
	signal(SIGPIPE, SIG_IGN);
	if (uv_poll_init(loop, &completions, fd) ||
	    uv_poll_start(&completions, UV_READABLE, on_completions) ||
	    uv_signal_init(loop, &stop) || uv_signal_start(&stop, on_signal, SIGTERM) ||
	    uv_ip4_addr("127.0.0.1", 0, &address) || uv_tcp_init(loop, &listener) ||
	    uv_tcp_bind(&listener, (struct sockaddr *)&address, 0) ||
	    uv_listen((uv_stream_t *)&listener, 128, on_connection) ||
	    uv_tcp_getsockname(&listener, (struct sockaddr *)&address, &size))
		return 1;
	printf("%d\n", ntohs(address.sin_port));
	fflush(stdout);

	uv_run(loop, UV_RUN_DEFAULT);
	wpool_group_destroy(requests);
	return uv_loop_close(loop) || wpool_destroy(pool);
}
