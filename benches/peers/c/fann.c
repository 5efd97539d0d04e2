/* Prints the processor seconds that FANN takes for one pattern of the paper's back-propagation.
 * Usage: fann TRAINING_FILE HIDDEN EPOCHS */
#include <floatfann.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv) {
    struct fann_train_data *data = argc == 4 ? fann_read_train_from_file(argv[1]) : NULL;
    if (!data)
        return 2;
    int hidden = atoi(argv[2]), epochs = atoi(argv[3]);

    struct fann *net = fann_create_standard(3, data->num_input, hidden, data->num_output);
    fann_set_activation_function_hidden(net, FANN_SIGMOID);
    fann_set_activation_function_output(net, FANN_SIGMOID);
    /* At this steepness, FANN's sigmoid is the plain logistic. */
    fann_set_activation_steepness_hidden(net, 0.5);
    fann_set_activation_steepness_output(net, 0.5);
    fann_set_training_algorithm(net, FANN_TRAIN_INCREMENTAL);
    fann_set_train_error_function(net, FANN_ERRORFUNC_LINEAR);
    fann_set_learning_rate(net, 0.2);
    fann_set_learning_momentum(net, 0.9);
    fann_randomize_weights(net, -1, 1);

    clock_t start = clock();
    for (int epoch = 0; epoch < epochs; epoch++)
        fann_train_epoch(net, data);
    printf("%g\n", (double)(clock() - start) / CLOCKS_PER_SEC / epochs / data->num_data);
    return 0;
}
